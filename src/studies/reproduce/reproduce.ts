import * as z from "zod";
import type { Cohort } from "../../corpus/cohort.js";
import { countApplications } from "../../corpus/list-applications.js";
import { formatCount, formatDuration } from "../../format.js";
import type { Estimate } from "../../metrics/intervals.js";
import { proportion } from "../../metrics/intervals.js";
import type { RunContext } from "../../models/model.js";
import { note } from "../../progress.js";
import type { ModelInfo } from "../../tasks/saved/manifest.js";
import type { Recipe } from "../../tasks/train-options.js";
import { validateOptions } from "../../validate.js";
import { Experiments, narrowed } from "../experiments.js";
import {
  barsOf,
  type Cell,
  drawable,
  type Measured,
  type Missing,
  measured,
  missingTable,
  type Study,
  type Table,
} from "../study.js";
import {
  cohortOf,
  type Design,
  FETCH,
  isLarge,
  ownRecipe,
  publishedRecipe,
  type Reading,
  secondsFor,
} from "./designs.js";
import { type Entry, type Measure, PUBLISHED, type PublishedTable, type TableName } from "./published.js";
import { REPORT_RULE, type ReportCohortOptions, reportCohort } from "./report-cohort.js";

export interface ReproduceOptions extends ReportCohortOptions, RunContext {
  /** `report-1` to `report-4`, and `paper-4` to `paper-7`. */
  tables: string[];
  /** Follow what the papers say (`text`, the default), or what their code does. */
  as?: Reading;
  /** Encoders and T5 learn for one epoch from a sample, and are marked as not comparable. */
  quick?: boolean;
  /** Only these models' cells. */
  models?: string[];
  /** Other weights for a model, by its name. Its cells are marked as not comparable. */
  backbones?: Record<string, string>;
  /** Only say what is needed. */
  dryRun?: boolean;
}

const QUICK_ROWS = { encoder: 1000, t5: 200 };
const MEASURES: Record<Measure, string> = {
  accuracy: "accuracy",
  top1: "top-1",
  top5: "top-5",
  rouge1: "ROUGE-1",
  rouge2: "ROUGE-2",
  rougeL: "ROUGE-L",
};

const MODELS = [...new Set(Object.values(PUBLISHED).flatMap(({ entries }) => entries.map(({ model }) => model)))];

const optionsSchema = z.object({
  tables: z.array(z.enum(Object.keys(PUBLISHED) as TableName[])).min(1),
  as: z.enum(["text", "code"]).default("text"),
  models: z.array(z.enum(MODELS)).optional(),
  backbones: z
    .record(z.string(), z.string())
    .refine(
      (given) => Object.keys(given).every((model) => MODELS.includes(model)),
      `Its model must be one of ${MODELS.join(", ")}`,
    )
    .default({}),
});

interface Job {
  entry: Entry;
  /** In the whole cohort. */
  rows: number;
  published: Recipe;
  own: Recipe;
  /** Why the figure cannot be compared with the published one. */
  caveat: string | null;
  seconds: Map<string, number>;
}

type Figures = Partial<Record<Measure, Measured | Missing>>;

/** Under the papers' split a network's accuracy is that of its best epoch, as they report it. */
function figuresOf(info: ModelInfo): Figures {
  const rows = info.rows.test;
  const all: Partial<Record<Measure, Estimate | null>> = { ...info.scores };
  if (info.task === "acceptance")
    all.accuracy =
      info.split.kind === "papers" ? info.scores!.balancedAccuracy : info.scores!.balancedAccuracyAtBaseRate;
  if (info.task === "acceptance" && info.split.kind === "papers" && info.history.length > 0)
    all.accuracy = proportion(
      rows * Math.max(...info.history.map(({ validationAccuracy }) => validationAccuracy)),
      rows,
    );
  return Object.fromEntries(
    (Object.keys(MEASURES) as Measure[]).filter((key) => key in all).map((key) => [key, measured(all[key], rows)]),
  );
}

function jobOf(
  design: Design,
  entry: Entry,
  cohort: Cohort,
  rows: number,
  as: Reading,
  options: ReproduceOptions,
): Job {
  const backbone = options.backbones?.[entry.model];
  const isQuick = options.quick === true && isLarge(entry.model);
  const share = isQuick ? Math.min(1, QUICK_ROWS[entry.model === "t5" ? "t5" : "encoder"] / rows) : 1;
  const sample = share < 1 ? narrowed(cohort, `md5_number_lower(id) % 1000000 < ${Math.ceil(1e6 * share)}`) : cohort;
  const published = {
    ...publishedRecipe(design, entry, as),
    cohort: sample,
    ...(isQuick && { epochs: 1, batchSize: 16 }),
    ...(backbone && { backbone }),
  };
  const own = { ...ownRecipe(design, entry), cohort };
  const caveats = [isQuick && "one epoch on a sample", backbone && "other weights"].filter(Boolean);
  // Cells that several tables share are run once.
  const keyOf = (recipe: Recipe): string => JSON.stringify({ ...recipe, cohort: [design, entry.subclass] });
  const seconds = new Map([
    [keyOf(published), secondsFor(published, share * rows)],
    [keyOf(own), secondsFor(own, rows)],
  ]);
  return {
    entry,
    rows,
    published,
    own,
    caveat: caveats.length > 0 ? `Not comparable: ${caveats.join(", ")}` : null,
    seconds,
  };
}

const secondsOf = (jobs: readonly Job[]): number =>
  [...new Map(jobs.flatMap(({ seconds }) => [...seconds])).values()].reduce((a, b) => a + b, 0);

async function runTable(id: TableName, jobs: readonly Job[], experiments: Experiments): Promise<Table> {
  const rows: Cell[][] = [];
  for (const { entry, published, own, caveat, rows: size } of jobs) {
    const setting = [entry.subclass, entry.text ?? "no text"].filter(Boolean).join(", ");
    const model = [entry.model, ...(entry.meta ?? [])].join(" + ");
    const run = async (title: string, recipe: Recipe): Promise<Figures | Missing> =>
      size === 0
        ? { missing: "The corpus has none of these applications." }
        : experiments.run(`${title} for ${setting}`, recipe, "published", async (info) => figuresOf(info));
    const results = [await run(model, published), await run("the default model", own)];
    for (const [measure, figure] of Object.entries(entry.figures) as [Measure, number][])
      rows.push([
        setting,
        model,
        MEASURES[measure],
        figure,
        ...results.map((result) => ("missing" in result ? result : result[measure]!)),
        caveat,
      ]);
  }
  const columns = [
    ...["Setting", "Model", "Measure", "Published (%)"].map((title) => ({ title })),
    ...["Reproduced", "Default model, own rules"].map((title) => ({ title, format: "percent" as const })),
    { title: "Note" },
  ];
  return { id, title: PUBLISHED[id].title, columns, rows };
}

function chartOf({ id, title, rows }: Table): Study["charts"][number] {
  const bars = rows.flatMap(([setting, model, measure, published, reproduced, own]) => {
    const category = `${setting}: ${String(model).replace(" + examiner + year + examiner-rate", " + all metadata")}${measure === "accuracy" ? "" : `, ${measure}`}`;
    return [
      { category, series: "Published", value: Number(published) / 100 },
      ...barsOf("Reproduced", [[category, reproduced!]]),
      ...barsOf("Default model, own rules", [[category, own!]]),
    ];
  });
  return { id, title, kind: "intervals", category: "", value: { label: "Score", percent: true }, bars };
}

/**
 * The papers' tables with their cohorts, splits and settings, beside the published figures and beside the default model
 * under this project's own rules. It first notes what it needs. Run again, it does only the cells that are left.
 *
 * @example
 * const study = await reproduce({ tables: ["report-1", "paper-4"], quick: true });
 */
export async function reproduce(options: ReproduceOptions): Promise<Study> {
  const { tables: asked, as, models } = validateOptions(optionsSchema, options);
  const names = [...new Set(asked)];
  const report = names.some((name) => PUBLISHED[name].design === "report") ? await reportCohort(options) : undefined;
  const sizes = new Map<string, number>();
  const plans = new Map<TableName, { design: Design; jobs: Job[] }>();
  for (const name of names) {
    const { design, entries }: PublishedTable = PUBLISHED[name];
    if (design === "unknown") continue;
    const jobs: Job[] = [];
    for (const entry of entries.filter(({ model }) => models?.includes(model) ?? true)) {
      const [cohort, key] = [cohortOf(design, entry, report?.cohort ?? REPORT_RULE), `${design} ${entry.subclass}`];
      if (!sizes.has(key)) sizes.set(key, (await countApplications({ ...options, cohort })).applications);
      jobs.push(jobOf(design, entry, cohort, sizes.get(key)!, as, options));
    }
    plans.set(name, { design, jobs });
  }

  const needs = [...plans].map(([name, { design, jobs }]) => {
    const present = [...new Map(jobs.map(({ entry, rows }) => [entry.subclass, rows])).values()].reduce(
      (a, b) => a + b,
      0,
    );
    return [name, jobs.length, present, formatDuration(secondsOf(jobs)), FETCH[design]] as const;
  });
  const plan: Table = {
    id: "needs",
    title: "What it needs",
    columns: [
      { title: "Table" },
      { title: "Models", format: "count" },
      { title: "Applications here", format: "count" },
      { title: "Rough time on this CPU" },
      { title: "To get the data" },
    ],
    rows: needs.map((row) => [...row]),
  };
  const { generatedApplications: generated } = await countApplications(options);
  const study = {
    kind: "reproduce",
    title: `The published tables, as the papers' ${as} has them`,
    cohort: "those of the papers",
    generated: generated > 0,
  };
  if (options.dryRun) return { ...study, tables: [plan], charts: [], notes: [] };
  for (const [name, , present, time, command] of needs)
    note(
      options,
      `${name} has ${formatCount(present)} applications here, and takes roughly ${time} on this CPU. Its data comes from: ${command}`,
    );

  const experiments = await Experiments.open(options);
  const tables: Table[] = [];
  for (const name of names) {
    const jobs = plans.get(name)?.jobs;
    const reason = jobs
      ? "It has none of these models."
      : "The report does not say which sample this table is from, so it cannot be reproduced.";
    tables.push(
      jobs?.length ? await runTable(name, jobs, experiments) : missingTable(name, PUBLISHED[name].title, reason),
    );
  }
  return {
    ...study,
    tables,
    charts: drawable(tables.map(chartOf)),
    notes: [
      ...(report ? [report.origin] : []),
      "Reproduced figures follow the papers: they are scored on the rows that chose the epoch, with both outcomes counting alike.",
      "The default model reads the same section and, for acceptance, all the metadata. It is scored once, on a test part of its own.",
    ],
  };
}
