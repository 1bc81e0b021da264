// What stands beside a reviewed draft.
import type { ComponentChildren, JSX } from "preact";
import { percent, plural, shorten } from "../../format.js";
import type { Unavailable } from "../../review/advisers.js";
import { countFindings } from "../../review/report/blocks.js";
import { claimTree, firstClaimBlocks, oddsBlocks, revisionBlocks } from "../../review/report/review-blocks.js";
import type { Review } from "../../review/review-draft.js";
import type { RankedLabel } from "../../tasks/ranking/predictor.js";
import { addressOf } from "../address.js";
import { Blocks } from "./blocks.js";
import { reach } from "./marked-draft.js";
import { Matches } from "./matches.js";
import { Empty, Message } from "./states.js";

function Panel<Part extends object>({
  title,
  part,
  children,
}: {
  title: string;
  part: Part | Unavailable;
  children: (part: Part) => ComponentChildren;
}): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {"unavailable" in part ? (
        <p class="note">
          <Message text={part.unavailable} /> <a href="#/jobs">Add it under Jobs.</a>
        </p>
      ) : (
        children(part)
      )}
    </section>
  );
}

function Labels({ labels, hrefOf }: { labels: RankedLabel[]; hrefOf: (label: string) => string }): JSX.Element {
  return (
    <ul class="items">
      {labels.map(({ label, probability, name, grantRate, decided }) => (
        <li key={label} class="ranked">
          <a href={hrefOf(label)}>{label}</a>
          <meter value={probability} aria-label={`Probability of ${label}`} />
          <span class="number">{percent(probability)}</span>
          <small>
            {grantRate
              ? `grants ${percent(grantRate.value)} of ${plural(decided!, "decided case")}`
              : shorten(name ?? "", 70)}
          </small>
        </li>
      ))}
    </ul>
  );
}

function Findings({ review: { findings } }: { review: Review }): JSX.Element {
  if (findings.length === 0) return <Empty>No formal fault was found.</Empty>;
  return (
    <>
      <p class="note">{countFindings(findings)}. Choose one to reach it in the text.</p>
      <ul class="items long">
        {findings.map(({ severity, claim, section, message, rule, authority }, place) => (
          <li key={place}>
            <button type="button" class="plain" onClick={() => reach(`finding-${place}`)}>
              <b class={`badge is-${severity}`}>{severity}</b> {claim === null ? `In the ${section}` : `Claim ${claim}`}
              : {message} <small>{`${rule} · ${authority}`}</small>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

function ClaimTree({ review }: { review: Review }): JSX.Element {
  return (
    <>
      <ul class="tree long">
        {claimTree(review.claims).map(({ claim, text, depth = 0 }, place) => (
          <li key={place} style={{ marginLeft: `${depth}rem` }}>
            <button type="button" class="plain" onClick={() => reach(`claim-${claim}`)}>
              {text}
            </button>
          </li>
        ))}
      </ul>
      <Blocks blocks={firstClaimBlocks(review)} />
    </>
  );
}

export function ReviewPanels({ review }: { review: Review }): JSX.Element {
  const mark = review.generated ? " (illustration)" : "";
  return (
    <>
      {review.revision && (
        <Panel title="What changed" part={review}>
          {() => <Blocks blocks={revisionBlocks(review).slice(1)} />}
        </Panel>
      )}
      <Panel title={`Odds of a grant${mark}`} part={review.odds}>
        {() => <Blocks blocks={oddsBlocks(review)} />}
      </Panel>
      <Panel title="Findings" part={review}>
        {() => <Findings review={review} />}
      </Panel>
      <Panel title="Claim tree" part={review}>
        {() => <ClaimTree review={review} />}
      </Panel>
      <Panel title={`Likely classes${mark}`} part={review.classes}>
        {({ labels }) => <Labels labels={labels} hrefOf={(classes) => addressOf(["corpus"], { classes })} />}
      </Panel>
      <Panel title={`Likely art units${mark}`} part={review.artUnits}>
        {({ labels }) => <Labels labels={labels} hrefOf={(unit) => addressOf(["art-units", unit])} />}
      </Panel>
      <Panel title={`Nearest earlier applications${mark}`} part={review.similar}>
        {(result) => <Matches result={result} />}
      </Panel>
      <Panel title="Suggested abstract" part={review.abstract}>
        {({ text }) => <p class="prose">{text}</p>}
      </Panel>
    </>
  );
}
