// The figures that the two papers print, in percent, and what each is a figure of.
import type { MetaField } from "../../features/inputs.js";
import type { Section } from "../../patent/application.js";

export type Measure = "accuracy" | "top1" | "top5" | "rouge1" | "rouge2" | "rougeL";

export interface Entry {
  /** For the paper's acceptance tables. */
  subclass?: string;
  model: string;
  text: Section | null;
  meta?: MetaField[];
  figures: Partial<Record<Measure, number>>;
}

export interface PublishedTable {
  title: string;
  /** Which cohort and settings it has. */
  design: "report" | "acceptance" | "subject" | "abstract" | "unknown";
  entries: Entry[];
}

const FULL: MetaField[] = ["examiner", "year", "examiner-rate"];
const REPORT_SECTIONS = ["abstract", "claims", "description", "summary", "background"] as const;

/** One row of a table of the report, whose columns are sections. */
function row(model: string, meta: MetaField[], figures: readonly number[]): Entry[] {
  return figures.map((accuracy, column) => ({ model, meta, text: REPORT_SECTIONS[column]!, figures: { accuracy } }));
}

const PAPER_MODELS = ["bernoulli-nb", "multinomial-nb", "embedding-logistic", "cnn", "distilbert", "bert", "roberta"];
const PAPER_ACCEPTANCE = {
  G06F: {
    abstract: [61.86, 61.47, 58.24, 60.97, 61.53, 61.28, 61.31],
    claims: [63.96, 62.06, 58.02, 63.38, 63.37, 62.97, 63.25],
  },
  H01L: {
    abstract: [58.98, 59.05, 58.54, 60.71, 61.46, 61.85, 61.85],
    claims: [60.97, 60.29, 59.53, 62.63, 62.5, 61.61, 61.94],
  },
  H04L: {
    abstract: [59.35, 58.75, 58.75, 59.89, 60.54, 60.52, 60.05],
    claims: [62.13, 61.04, 58.04, 62.34, 61.42, 61.47, 61.74],
  },
  H04W: {
    abstract: [56.01, 55.2, 55.79, 57.82, 56.42, 56.39, 57.01],
    claims: [57.76, 56.85, 55.58, 59.72, 58.97, 58.94, 59.22],
  },
  H04N: {
    abstract: [60.74, 60.64, 58.79, 60.37, 62.01, 61.93, 61.51],
    claims: [62.51, 61.01, 57.53, 63.98, 62.82, 61.98, 62.14],
  },
  A61B: {
    abstract: [59.15, 58.81, 57.31, 58.75, 58.36, 59.58, 59.66],
    claims: [59.3, 59.12, 57.25, 59.49, 60.15, 61.2, 61.0],
  },
  A61K: {
    abstract: [58.14, 57.82, 55.46, 56.85, 58.47, 56.45, 57.08],
    claims: [57.31, 57.93, 56.2, 59.06, 58.72, 57.91, 57.84],
  },
  G01N: {
    abstract: [59.85, 59.89, 57.25, 59.98, 59.0, 60.3, 61.1],
    claims: [58.06, 57.97, 58.37, 59.8, 60.16, 60.34, 60.97],
  },
  G06Q: {
    abstract: [61.53, 61.64, 58.52, 60.46, 61.23, 61.09, 61.56],
    claims: [63.96, 63.31, 57.17, 62.9, 61.88, 62.19, 63.25],
  },
};

function acceptance(subclasses: readonly string[]): Entry[] {
  return Object.entries(PAPER_ACCEPTANCE)
    .filter(([subclass]) => subclasses.includes(subclass))
    .flatMap(([subclass, sections]) =>
      (["abstract", "claims"] as const).flatMap((text) =>
        sections[text].map((accuracy, column) => ({
          subclass,
          text,
          model: PAPER_MODELS[column]!,
          figures: { accuracy },
        })),
      ),
    );
}

function subject(model: string, [a1, a5, c1, c5]: readonly number[]): Entry[] {
  return [
    { model, text: "abstract", figures: { top1: a1, top5: a5 } },
    { model, text: "claims", figures: { top1: c1, top5: c5 } },
  ];
}

export const PUBLISHED = {
  "report-1": {
    title: "The report's Table 1: its best model and the baselines",
    design: "report",
    entries: [
      ...row("distilbert", [], [60.82, 61.83]),
      ...row("roberta", [], [60.74, 61.76]),
      ...row("embedding-logistic", [], [59.31, 59.31]),
      ...row("bernoulli-nb", [], [61.54, 64.37]),
      ...row("distilbert", FULL, [63.08, 63.32]),
    ],
  },
  "report-2": {
    title: "The report's Table 2: metadata",
    design: "report",
    entries: [
      ...row("distilbert", [], [60.82, 61.83]),
      ...row("distilbert", ["examiner"], [62.01, 62.38]),
      ...row("distilbert", ["examiner", "year"], [62.11, 63.3]),
      ...row("distilbert", FULL, [63.08, 63.32]),
      { model: "metadata-mlp", text: null, meta: ["examiner", "year"], figures: { accuracy: 57.59 } },
      { model: "metadata-mlp", text: null, meta: FULL, figures: { accuracy: 58.32 } },
    ],
  },
  "report-3": {
    title: "The report's Table 3: sections",
    design: "report",
    entries: [
      ...row("distilbert", FULL, [63.08, 63.32, 62.46, 62.28, 62.34]),
      ...row("bernoulli-nb", [], [61.54, 64.37, 61.05, 61.49, 59.31]),
    ],
  },
  "report-4": { title: "The report's Table 4: a smaller sample", design: "unknown", entries: [] },
  "paper-4": {
    title: "The HUPD paper's Table 4: acceptance in four subclasses",
    design: "acceptance",
    entries: acceptance(["G06F", "H01L", "A61B", "G01N"]),
  },
  "paper-5": {
    title: "The HUPD paper's Table 5: IPC subclass",
    design: "subject",
    entries: [
      ...subject("bernoulli-nb", [40.65, 63.92, 39.37, 65.42]),
      ...subject("multinomial-nb", [47.38, 75.17, 48.09, 77.78]),
      ...subject("cnn", [53.87, 81.69, 56.1, 83.4]),
      ...subject("distilbert", [61.75, 89.11, 63.4, 90.22]),
      ...subject("roberta", [61.07, 88.24, 62.82, 89.46]),
    ],
  },
  "paper-6": {
    title: "The HUPD paper's Table 6: abstracts",
    design: "abstract",
    entries: [
      { model: "t5", text: "description", figures: { rouge1: 62.87, rouge2: 47.2, rougeL: 54.36 } },
      { model: "t5", text: "claims", figures: { rouge1: 69, rouge2: 53.82, rougeL: 59.88 } },
    ],
  },
  "paper-7": {
    title: "The HUPD paper's Table 7: acceptance in nine subclasses",
    design: "acceptance",
    entries: acceptance(Object.keys(PAPER_ACCEPTANCE)),
  },
} satisfies Record<string, PublishedTable>;

export type TableName = keyof typeof PUBLISHED;
