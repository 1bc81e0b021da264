import { formatCount, percent, plural } from "../../format.js";
import type { Contribution } from "../../models/model.js";
import { GENERATED_NOTICE, PROBABILITY_NOTICE } from "../../patent/application.js";
import { describeMeasure } from "../../patent/claims/measure-names.js";
import { describeApplication, describeSearched } from "../../search/describe.js";
import { describeLabel } from "../../tasks/ranking/describe.js";
import type { Unavailable } from "../advisers.js";
import type { CheckedClaim } from "../check-draft.js";
import type { Review } from "../review-draft.js";
import { type Block, countFindings, describeFound, findingBlocks, findingItems, type Item } from "./blocks.js";

const MAX_DEPTH = 12;

const heading = (text: string): Block => ({ kind: "heading", text });
const note = (text: string): Block => ({ kind: "note", text });
const say = (text: string): Block => ({ kind: "text", text });

function orWhyNot<Part extends object>(part: Part | Unavailable, blocksOf: (part: Part) => Block[]): Block[] {
  return "unavailable" in part ? [note(`Not available. ${part.unavailable}`)] : blocksOf(part);
}

function reasonOf({ kind, name, section, value }: Contribution): string {
  if (kind === "word") return `"${name}"${section ? ` in the ${section}` : ""}`;
  return `${describeMeasure(name)}${value === undefined || value === null ? "" : ` (${value})`}`;
}

export function oddsBlocks({ odds, field, warnings }: Review): Block[] {
  const where = field.subclass ?? "the corpus";
  const base = field.grantRate
    ? `In ${where}, ${percent(field.grantRate.value)} of ${plural(field.decided, "decided application")} were granted.`
    : "";
  if ("unavailable" in odds) return [note(`No probability is given. ${odds.unavailable}`)];
  const { probability, raises, lowers, ifAssumed, heldOut, modelName: model } = odds;
  const auc = heldOut?.auc;
  const record = auc
    ? `On ${plural(heldOut.rows, "held-out application")}, scored as drafts, the model "${model}" put a granted one above an abandoned one ${percent(auc.value)} of the time (${percent(auc.low)} to ${percent(auc.high)}; chance is 50%). Its probabilities were off by ${(100 * heldOut.calibrationError).toFixed(1)} points on average.`
    : `The model "${model}" has no held-out score.`;
  return [
    { kind: "lead", text: `${Math.round(100 * probability)}% of similar filings were eventually granted. ${base}` },
    {
      kind: "list",
      items: [
        ...(
          [
            ["Raises it", raises],
            ["Lowers it", lowers],
          ] as const
        ).flatMap(([label, reasons]) => (reasons.length > 0 ? { label, text: reasons.map(reasonOf).join("; ") } : [])),
        ...ifAssumed.map((own) => ({
          label: `With ${own.assumption}`,
          text: "unavailable" in own ? own.unavailable : `${Math.round(100 * own.probability)}%`,
        })),
      ],
    },
    say(record),
    note(
      [
        `${PROBABILITY_NOTICE} The reasons are associations: rewording that raises the figure need not raise the real odds.`,
        ...odds.warnings,
        ...warnings,
      ].join(" "),
    ),
  ];
}

/** Each claim under the first claim that it depends on. */
export function claimTree(claims: readonly CheckedClaim[]): (Item & { claim: number })[] {
  const children = new Map<CheckedClaim | undefined, CheckedClaim[]>();
  const seen = new Map<number, CheckedClaim>();
  for (const claim of claims.filter(({ canceled }) => !canceled)) {
    const parent = seen.get(claim.dependsOn[0]!);
    children.set(parent, [...(children.get(parent) ?? []), claim]);
    seen.set(claim.number, claim);
  }
  const items: ReturnType<typeof claimTree> = [];
  const pending = (children.get(undefined) ?? []).map((claim) => ({ claim, depth: 0 })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { claim, depth } = next;
    const { number, subject, independent, dependsOn, words } = claim;
    const link = independent
      ? ", independent"
      : dependsOn.length === 1 && depth > 0
        ? ""
        : `, from ${dependsOn.slice(0, 8).join(", ") || "no numbered claim"}`;
    items.push({
      claim: number,
      depth: Math.min(depth, MAX_DEPTH),
      text: `${number}. ${subject ?? "claim"}${link}, ${plural(words, "word")}`,
    });
    pending.push(...(children.get(claim) ?? []).map((child) => ({ claim: child, depth: depth + 1 })).reverse());
  }
  return items;
}

export function firstClaimBlocks({ firstClaim, field }: Review): Block[] {
  if (!firstClaim) return [];
  const { words, field: others } = firstClaim;
  const standing =
    others &&
    `, more than ${others.percentile}% of ${formatCount(others.rows)} in ${field.subclass ?? "the corpus"}, where the median is ${others.median}. A longer claim is usually narrower`;
  return [say(`The first claim has ${plural(words, "word")}${standing ?? ""}.`)];
}

export function revisionBlocks({ revision, odds, firstClaim, texts }: Review): Block[] {
  if (!revision) return [];
  const { against, fixed, introduced, claims, probability, firstClaimWords } = revision;
  const changes = [
    ...Object.entries(claims).flatMap(([how, numbers]) =>
      numbers.length > 0 ? `Claims ${how}: ${numbers.join(", ")}.` : [],
    ),
    ...(firstClaim && firstClaimWords !== null && firstClaim.words !== firstClaimWords
      ? [`The first claim went from ${firstClaimWords} to ${firstClaim.words} words.`]
      : []),
    ...(probability !== null && "probability" in odds
      ? [
          `The probability went from ${Math.round(100 * probability)}% to ${Math.round(100 * odds.probability)}%; that need not change the real odds.`,
        ]
      : []),
  ];
  return [
    heading(`Changes since ${against}`),
    say(`Fixed: ${countFindings(fixed)}.`),
    { kind: "list", items: findingItems(fixed) },
    say(`Introduced: ${countFindings(introduced)}.`),
    { kind: "list", items: findingItems(introduced, texts) },
    say(changes.join(" ") || "No claim changed."),
  ];
}

export function reviewBlocks(review: Review): Block[] {
  const mark = review.generated ? " (illustration)" : "";
  const labels = (part: Review["classes"]): Block[] =>
    orWhyNot(part, (own) => [{ kind: "list", items: own.labels.map((label) => ({ text: describeLabel(label) })) }]);
  return [
    { kind: "title", text: `Review of ${review.id}${review.title ? `: ${review.title}` : ""}` },
    ...(review.generated ? [{ kind: "alert", text: GENERATED_NOTICE } as const] : []),
    note(describeFound(review)),
    ...revisionBlocks(review),
    heading(`Odds of a grant${mark}`),
    ...oddsBlocks(review),
    heading(`Likely classes${mark}`),
    ...labels(review.classes),
    heading(`Likely art units${mark}`),
    ...labels(review.artUnits),
    heading(`Nearest earlier applications${mark}`),
    ...orWhyNot(review.similar, ({ matches, searched, notice, stale }) => [
      {
        kind: "list",
        items: matches.map((match) => ({
          label: `${match.score.toFixed(2)}${match.weak ? " (weak)" : ""}`,
          text: describeApplication(match),
          quote: [match.passage.text, "", ""],
        })),
      },
      note(
        `Searched ${describeSearched(searched)}.${matches.length === 0 ? " Nothing matches." : ""} ${notice}${stale ? " The index is older than the corpus; run `patentlab index`." : ""}`,
      ),
    ]),
    heading(`Claims${review.firstClaim?.field ? mark : ""}`),
    { kind: "list", items: claimTree(review.claims) },
    ...firstClaimBlocks(review),
    heading("Findings"),
    ...findingBlocks(review),
    heading("Suggested abstract"),
    ...orWhyNot(review.abstract, ({ text }) => [say(text)]),
  ];
}
