import * as z from "zod";
import type { Chart } from "../../charts/chart.js";
import { describeCohort } from "../../corpus/cohort.js";
import { groupRows } from "../../features/group-rows.js";
import { SECTIONS, type Section } from "../../patent/application.js";
import { readNameCounts } from "../../sources/ssa-names.js";
import type { Outcome } from "../../tasks/acceptance/assess.js";
import { scoreModel } from "../../tasks/evaluate.js";
import { checkedModel } from "../../tasks/saved/open-model.js";
import { DEFAULT_SEED } from "../../tasks/train-options.js";
import { validateOptions } from "../../validate.js";
import { type ExperimentOptions, Experiments, narrowed, orMissing, tuningFor } from "../experiments.js";
import { RATE_NOTE } from "../outcomes.js";
import { barsOf, drawable, isMeasured, missingTable, rateOf, type Study, type Table } from "../study.js";
import { groupTables, type Probabilities, suppressed } from "./group-tables.js";
import { GROUPINGS, type Grouping, type Member, readMembers, UNESTIMATED, WITH_WOMAN } from "./groups.js";

export interface DisparityOptions extends ExperimentOptions {
  /** The SSA's `yobYYYY.txt` files, or folders of them. Without them, nothing is said about sex. */
  names?: string[];
  /** The model that gives the text's score. Default: `tfidf`. */
  model?: string;
  /** What it reads. Default: the abstract, or else whatever text the cohort has. */
  text?: Section[];
  /** A saved acceptance model whose errors are shown for each group. Default: the one that gives the text's score. */
  audit?: string;
  /** Smaller groups are suppressed. Default: 30; at least 10. */
  minGroup?: number;
}

const optionsSchema = z.object({
  names: z.array(z.string()).optional(),
  model: z.string().default("tfidf"),
  text: z.array(z.enum(SECTIONS)).min(1).optional(),
  minGroup: z.int().min(10).default(30),
  seed: z.int().default(DEFAULT_SEED),
});

const NEEDS_NAMES = "It needs --names with the Social Security Administration's name files.";
const LIMITS = [
  "These are associations. Groups differ in field, year, counsel and much else that a text's score does not capture, so a gap does not show that anyone was treated differently.",
  "Sex is estimated from first names, where 95% of US births with the name were recorded as one sex. It is not gender identity, it is wrong for some people, and it misses most names from outside the US.",
  "A gap at the same text score compares applications within tenths of that score, which comes from a model that did not learn from them. Gaps' intervals allow for applications that share an examiner; rates' intervals do not.",
  RATE_NOTE,
];

const probabilitiesOf = (outcomes: readonly object[]): [string, number][] =>
  (outcomes as Outcome[]).map(({ id, probability }) => [id, probability]);

/** Each half of the cohort is scored by a model of the other half. */
async function textScores(
  experiments: Experiments,
  options: DisparityOptions,
  { model, text, seed }: z.infer<typeof optionsSchema>,
): Promise<Probabilities> {
  const halves = [0, 1].map((half) =>
    narrowed(options.cohort ?? {}, `md5_number_lower('${seed} ' || id) % 2 = ${half}`),
  );
  const scores = new Map<string, number>();
  for (const [half, cohort] of halves.entries()) {
    const recipe = {
      task: "acceptance" as const,
      model,
      text,
      meta: [],
      seed,
      cohort,
      split: "none" as const,
      ...(await tuningFor(model, options)),
    };
    const own = await experiments.run(
      `${model} on half ${half + 1} of the cohort`,
      recipe,
      "other half",
      async ({ name }) =>
        probabilitiesOf((await scoreModel({ ...experiments.context, name, cohort: halves[1 - half] })).outcomes),
    );
    if ("missing" in own) return own;
    for (const [id, probability] of own) scores.set(id, probability);
  }
  return scores;
}

function womenByEntity(members: readonly Member[], minGroup: number): Table {
  const [id, title] = ["women-by-entity", "Applications with at least one woman inventor, by entity size"];
  const estimated = members.filter(({ inventors }) => inventors !== null && inventors !== UNESTIMATED);
  if (estimated.length === 0) return missingTable(id, title, "No inventor's sex could be estimated.");
  const groups = [
    ["All", [...estimated.keys()]] as const,
    ...[...groupRows(estimated, ({ entity }) => entity)].sort(([a], [b]) => (a < b ? -1 : 1)),
  ];
  return {
    id,
    title,
    columns: [{ title: "Entity" }, { title: "Share of those with an estimate", format: "percent" }],
    rows: groups.map(([name, rows]) => [
      name,
      rows.length < minGroup
        ? suppressed(minGroup)
        : rateOf(rows.filter((row) => estimated[row]!.inventors === WITH_WOMAN).length, rows.length),
    ]),
  };
}

function chartsOf(grouping: Grouping, { id, title, rows }: Table): Chart[] {
  const column = (index: number): [string, (typeof rows)[number][number]][] =>
    rows.map((row) => [String(row[0]), row[index]!]);
  if (grouping !== "state") {
    const bars = [...barsOf("Of decided applications", column(1)), ...barsOf("Of all, pending included", column(2))];
    return [{ id, title, kind: "intervals", category: "", value: { label: "Granted", percent: true }, bars }];
  }
  const byState = (index: number): Record<string, number> =>
    Object.fromEntries(
      column(index).flatMap(([state, cell]) =>
        isMeasured(cell) ? [[state, cell.value]] : typeof cell === "number" ? [[state, cell]] : [],
      ),
    );
  return [
    {
      id: "state-filings",
      title: "Applications by first inventor's state",
      kind: "states",
      value: { label: "Applications" },
      values: byState(5),
    },
    {
      id: "state-rates",
      title: "Grant rate by first inventor's state",
      kind: "states",
      value: { label: "Granted, of decided", percent: true },
      values: byState(1),
    },
  ];
}

/**
 * Outcomes by entity size, state, and the estimated sex of inventors and examiners. It gives aggregates only.
 *
 * @example
 * const study = await studyDisparity({ names: ["./ssa-names"], cohort: { filed: "2011..2016" } });
 */
export async function studyDisparity(options: DisparityOptions = {}): Promise<Study> {
  const settings = validateOptions(optionsSchema, options);
  const { cohort = {}, audit } = options;
  const { names, minGroup } = settings;
  const counts = names?.length ? await readNameCounts(names) : undefined;
  const experiments = await Experiments.open(options);
  const audited =
    audit === undefined ? undefined : { ...experiments.context, name: audit, task: "acceptance" as const, cohort };
  if (audited) await checkedModel(audited);
  const members = await readMembers(options, counts);
  const text = await textScores(experiments, options, settings);
  const model = audited
    ? await orMissing(async () => new Map(probabilitiesOf((await scoreModel(audited)).outcomes)))
    : text;

  const [tables, charts]: [Table[], Chart[]] = [[], []];
  for (const grouping of Object.keys(GROUPINGS) as Grouping[]) {
    const [outcomes, errors] = groupTables(grouping, members, { text, model, minGroup });
    const reason =
      !counts && (grouping === "inventors" || grouping === "examinerSex") ? NEEDS_NAMES : GROUPINGS[grouping].needs;
    tables.push(
      outcomes.rows.length > 0 ? outcomes : missingTable(outcomes.id, outcomes.title, reason),
      ...(errors.rows.length > 0 ? [errors] : []),
    );
    charts.push(...chartsOf(grouping, outcomes));
    if (grouping === "inventors" && counts) tables.push(womenByEntity(members, minGroup));
  }
  return {
    kind: "disparity",
    title: "Outcomes by group",
    cohort: describeCohort(cohort),
    generated: experiments.generated,
    tables,
    charts: drawable(charts),
    notes: [
      ...LIMITS,
      `The model whose errors are shown is ${audit === undefined ? `${settings.model} on the text` : `"${audit}"`}.`,
    ],
  };
}
