import type { JSX } from "preact";
import { describeSearched } from "../../search/describe.js";
import type { SimilarResult } from "../../tasks/similar/searcher.js";
import { addressOf } from "../address.js";
import { Empty } from "./states.js";

const OUTCOMES: Readonly<Record<string, string>> = { ACCEPTED: "granted", REJECTED: "abandoned", PENDING: "pending" };

export function Decision({ of }: { of: string | null | undefined }): JSX.Element {
  const outcome = OUTCOMES[of?.replace("CONT-", "") ?? ""];
  return (
    <span
      class={`badge ${outcome ?? ""}`}
    >{`${outcome ?? "outcome unknown"}${of?.startsWith("CONT-") ? " continuation" : ""}`}</span>
  );
}

export function Matches({ result: { matches, searched, notice, stale } }: { result: SimilarResult }): JSX.Element {
  return (
    <>
      {matches.length === 0 && <Empty>Nothing matches. Try other words, or fewer filters.</Empty>}
      <ol class="items">
        {matches.map(({ id, title, decision, filed, score, weak, passage }) => (
          <li key={id}>
            <a href={addressOf(["applications", id])}>{title ?? id}</a> <Decision of={decision} />
            {passage.text === title ? <br /> : <blockquote>{passage.text}</blockquote>}
            <small>
              {[id, filed && `filed ${filed}`, `score ${score.toFixed(2)}`, weak && "a weak match"]
                .filter(Boolean)
                .join(" · ")}
            </small>
          </li>
        ))}
      </ol>
      <p class="note">
        Searched {describeSearched(searched)}. {notice}{" "}
        {stale && <a href="#/jobs">The index is older than the corpus; update it.</a>}
      </p>
    </>
  );
}
