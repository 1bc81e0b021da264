import { Fragment, type JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { CheckedSection } from "../../patent/check/finding.js";
import type { Review } from "../../review/review-draft.js";
import { type Mark, placesOf, stretchesOf } from "./marks.js";

const TITLES: Record<CheckedSection, string> = { claims: "Claims", abstract: "Abstract", description: "Description" };

/** Scrolls to `finding-N` or `claim-N`, and moves the focus there. */
export function reach(id: string): void {
  const anchor = document.getElementById(id);
  anchor?.closest("details")?.setAttribute("open", "");
  anchor?.scrollIntoView({ block: "center" });
  anchor?.focus({ preventScroll: true });
}

function marksOf({ findings, claims, odds, texts }: Review, section: CheckedSection): Mark[] {
  const reasons = "raises" in odds ? [...odds.raises, ...odds.lowers] : [];
  return [
    ...findings.flatMap((finding, place) =>
      finding.section === section
        ? { ...finding.span, kind: `is-${finding.severity}`, title: finding.message, id: `finding-${place}` }
        : [],
    ),
    ...reasons.flatMap(({ kind, name, effect, section: own }) => {
      const way = effect > 0 ? "raises" : "lowers";
      return kind === "word" && own === section
        ? placesOf(name, texts[section]).map((span) => ({ ...span, kind: way, title: `This ${way} the figure.` }))
        : [];
    }),
    ...claims.flatMap(({ number, span: { start }, canceled }) =>
      section === "claims" && !canceled ? { start, end: start, kind: "", id: `claim-${number}` } : [],
    ),
  ];
}

function MarkedText({ review, section }: { review: Review; section: CheckedSection }): JSX.Element {
  const stretches = useMemo(() => stretchesOf(review.texts[section], marksOf(review, section)), [review, section]);
  return (
    <div class="prose">
      {stretches.map(({ text, marks, ids }, place) => {
        const spaced = text.replaceAll("\n", "\n\n");
        const content =
          marks.length === 0 ? (
            spaced
          ) : (
            <mark class={marks.map(({ kind }) => kind).join(" ")} title={marks.map(({ title }) => title).join("\n")}>
              {spaced}
            </mark>
          );
        return (
          <Fragment key={place}>
            {ids.reduce(
              (inner, id) => (
                <span key={id} id={id} tabIndex={-1}>
                  {inner}
                </span>
              ),
              <span>{content}</span>,
            )}
          </Fragment>
        );
      })}
    </div>
  );
}

export function MarkedDraft({ review }: { review: Review }): JSX.Element {
  return (
    <>
      <p class="note">
        <mark class="is-error">Errors</mark>, <mark class="is-warning">warnings</mark> and{" "}
        <mark class="is-note">notes</mark> are marked
        {"raises" in review.odds && (
          <>
            , and so are words that <mark class="raises">raise</mark> or <mark class="lowers">lower</mark> the figure
          </>
        )}
        .
      </p>
      {(Object.keys(TITLES) as CheckedSection[])
        .filter((section) => review.texts[section])
        .map((section) => (
          <details key={section} open={section !== "description"}>
            <summary>{TITLES[section]}</summary>
            <MarkedText review={review} section={section} />
          </details>
        ))}
    </>
  );
}
