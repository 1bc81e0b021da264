// One grouping's tables: outcomes, gaps, and a model's errors.
import { groupRows } from "../../features/group-rows.js";
import { scoreBinary } from "../../metrics/binary.js";
import { stratifiedGap } from "../../metrics/gaps.js";
import { mean, normalInterval, varianceOfMean } from "../../metrics/intervals.js";
import { type Cell, type Missing, measured, rateOf, type Table } from "../study.js";
import { GROUPINGS, type Grouping, type Member } from "./groups.js";

const STRATA = 10;
/** A group of fewer examiners than this would say too much about each. */
const MIN_EXAMINERS = 5;

/** Held-out probabilities by id. */
export type Probabilities = ReadonlyMap<string, number> | Missing;

export interface Evidence {
  /** From a model of the text alone. */
  text: Probabilities;
  model: Probabilities;
  minGroup: number;
}

const labelOf = ({ decision }: Member): number => Number(decision === "ACCEPTED");
const decidedIn = (members: readonly Member[]): Member[] => members.filter(({ decision }) => decision !== "PENDING");

export function suppressed(minGroup: number): Missing {
  return { missing: `Suppressed: fewer than ${minGroup} applications, or too few examiners.` };
}

function gapOf(
  group: readonly Member[],
  others: readonly Member[],
  scores: ReadonlyMap<string, number> | undefined,
  minGroup: number,
): Cell {
  const [own, rest] = [group, others].map((side) => decidedIn(side).filter(({ id }) => !scores || scores.has(id))) as [
    Member[],
    Member[],
  ];
  if (Math.min(own.length, rest.length) < minGroup) return suppressed(minGroup);
  const all = own.concat(rest);
  const sorted = Float64Array.from(all, ({ id }) => scores?.get(id) ?? 0).sort();
  const edges = Array.from(
    { length: STRATA - 1 },
    (_, index) => sorted[Math.floor(((index + 1) * sorted.length) / STRATA)]!,
  );
  const gap = stratifiedGap(
    all.map((member, row) => ({
      outcome: labelOf(member),
      inGroup: row < own.length,
      stratum: edges.filter((edge) => edge < (scores?.get(member.id) ?? 0)).length,
      cluster: member.examiner ?? member.id,
    })),
  );
  return gap ? measured(gap, all.length) : { missing: "The two groups' scores do not overlap." };
}

function errorsOf(group: readonly Member[], { model, minGroup }: Evidence): Cell[] {
  if ("missing" in model) return [model, null, null, null];
  const scored = decidedIn(group).filter(({ id }) => model.has(id));
  if (scored.length < minGroup) return [suppressed(minGroup), null, null, null];
  const [labels, probabilities] = [
    Int32Array.from(scored, labelOf),
    Float64Array.from(scored, ({ id }) => model.get(id)!),
  ];
  const { accuracy, auc, brier, rows } = scoreBinary(labels, probabilities);
  const excess = probabilities.map((probability, row) => probability - labels[row]!);
  const error = { value: 1 - accuracy.value, low: 1 - accuracy.high, high: 1 - accuracy.low };
  return [error, auc, brier, normalInterval(mean(excess), varianceOfMean(excess), -1, 1)].map((estimate) =>
    measured(estimate, rows),
  );
}

/** The rates and gaps, and the model's errors. Groups come largest first. */
export function groupTables(grouping: Grouping, members: readonly Member[], evidence: Evidence): [Table, Table] {
  const { title, reference } = GROUPINGS[grouping];
  const { text, minGroup } = evidence;
  const isShown = (group: readonly Member[]): boolean =>
    group.length >= minGroup &&
    (grouping !== "examinerSex" || new Set(group.map(({ examiner }) => examiner)).size >= MIN_EXAMINERS);
  const groups = [...groupRows(members, (member) => member[grouping])]
    .map(([name, rows]) => ({ name, group: rows.map((row) => members[row]!) }))
    .map((own) => ({ ...own, shown: isShown(own.group) }))
    // A suppressed group's place must not give its size away.
    .sort((a, b) => Number(b.shown) * b.group.length - Number(a.shown) * a.group.length || (a.name < b.name ? -1 : 1));

  const outcomes = groups.map(({ name, group, shown }): Cell[] => {
    if (!shown) return [name, suppressed(minGroup), null, null, null, null];
    const [granted, decided] = [group.filter(labelOf).length, decidedIn(group).length];
    const rates =
      decided >= minGroup ? [rateOf(granted, decided), rateOf(granted, group.length)] : [suppressed(minGroup), null];
    if (name === reference) return [name, ...rates, "reference", "reference", group.length];
    const others = groups
      .filter((other) => (reference ? other.name === reference && other.shown : other.name !== name))
      .flatMap((other) => other.group);
    return [
      name,
      ...rates,
      gapOf(group, others, undefined, minGroup),
      "missing" in text ? text : gapOf(group, others, text, minGroup),
      group.length,
    ];
  });
  const id = grouping.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
  return [
    {
      id,
      title: `Outcomes by ${title}`,
      columns: [
        { title: "Group" },
        { title: "Granted, of decided", format: "percent" },
        { title: "Granted, of all", format: "percent" },
        { title: reference ? "Gap" : "Gap to the rest", format: "points" },
        { title: "Gap at the same text score", format: "points" },
        { title: "Applications", format: "count" },
      ],
      rows: outcomes,
    },
    {
      id: `${id}-model`,
      title: `The model's errors by ${title}`,
      columns: [
        { title: "Group" },
        { title: "Error rate", format: "percent" },
        { title: "AUC", format: "figure" },
        { title: "Brier score", format: "figure" },
        { title: "Predicted less granted", format: "points" },
      ],
      rows: groups.filter(({ shown }) => shown).map(({ name, group }) => [name, ...errorsOf(group, evidence)]),
    },
  ];
}
