// The API's routes, from which requests are validated and the OpenAPI description is made. None takes SQL or a path.
import * as z from "zod";
import { META_FIELDS } from "../features/inputs.js";
import { MODEL_NAMES } from "../models/registry.js";
import { SECTIONS } from "../patent/application.js";
import { RULES, type Rule } from "../patent/check/finding.js";
import { TASKS } from "../tasks/registry.js";

export interface Route {
  method: "GET" | "POST" | "DELETE";
  path: string;
  summary: string;
  /** The path's parameters, with the query's or, for a POST without `upload`, the JSON body's. */
  input: z.ZodObject;
  /** Which process does the work. Each of `scoring` and `drafts` keeps its models loaded, and does one thing at a time. */
  lane: "corpus" | "scoring" | "drafts" | "job" | "server";
  /** The body is a file: a draft, which stays in memory, or records, which wait for their job on disk. */
  upload?: "draft" | "records";
}

export const TRAINABLE = [...MODEL_NAMES, "t5", "extractive"];

const word = z.string().trim().min(1).max(200);
const words = z.array(word).max(100).optional();
const cohort = {
  classes: words.describe("Prefixes of the main class code, such as G06F or G06F17/30"),
  filed: word.optional().describe("A year, a date or a range: 2014, 2011..2016"),
  decisions: words.describe("Labels, such as accepted"),
  examiners: words.describe("Ids, or names as LAST, FIRST"),
  artUnits: words,
};
const page = {
  offset: z.coerce.number().int().min(0).max(100_000).default(0),
  limit: z.coerce.number().int().min(1).max(200).default(25),
};
const fileName = z.string().regex(/^[^/\\\p{Cc}.][^/\\\p{Cc}]{0,119}$/u, "Give the file's name, without a folder");
const draft = {
  text: z.string().describe("The draft, or its claims alone"),
  name: fileName.optional().describe("What to call it in the result"),
  disable: z.array(z.enum(Object.keys(RULES) as Rule[])).optional(),
};
const top = z.coerce.number().int().min(1).max(200).default(10);

function route<Shape extends z.ZodRawShape>(
  address: `${Route["method"]} /${string}`,
  lane: Route["lane"],
  summary: string,
  shape: Shape,
  upload?: Route["upload"],
): Omit<Route, "input"> & { input: z.ZodObject<Shape, z.core.$strict> } {
  const [method, path] = address.split(" ") as [Route["method"], string];
  return { method, path, lane, summary, input: z.strictObject(shape), upload };
}

export const ROUTES = {
  status: route("GET /status", "corpus", "What the workspace holds", {}),

  readDraft: route(
    "POST /drafts/text",
    "drafts",
    "The text of a Word, PDF, Markdown or text file",
    { name: fileName },
    "draft",
  ),
  check: route("POST /drafts/check", "drafts", "A draft's formal faults, as `check --json` gives them", draft),
  review: route("POST /drafts/review", "drafts", "A draft's review, as `review --json` gives it", {
    ...draft,
    against: z.string().optional().describe("The text of an earlier version"),
    assumeExaminer: word.optional(),
    entity: z.enum(["large", "small", "micro"]).optional(),
    subclass: word.optional(),
    use: words.describe("Saved models to use"),
  }),

  applications: route("GET /applications", "corpus", "A cohort's applications, without their text", {
    ...cohort,
    ...page,
  }),
  application: route("GET /applications/:id", "corpus", "One application, by any of its numbers", { id: word }),
  similar: route("GET /applications/:id/similar", "drafts", "The applications most like one", { id: word, top }),
  search: route("POST /search", "drafts", "The applications most like a text", {
    query: z.string().max(100_000),
    top,
    ...cohort,
  }),
  trends: route("GET /trends", "corpus", "A cohort's counts and grant rates, as tables and charts", cohort),
  export: route("GET /export", "corpus", "A cohort with its text, as a file", {
    ...cohort,
    format: z.enum(["csv", "jsonl", "parquet"]).default("jsonl"),
  }),

  examiners: route("GET /examiners", "corpus", "Examiners, the busiest first", { query: word.optional(), ...page }),
  examiner: route("GET /examiners/:id", "corpus", "An examiner's profile", { id: word }),
  artUnits: route("GET /art-units", "corpus", "Art units, the busiest first", { query: word.optional(), ...page }),
  artUnit: route("GET /art-units/:id", "corpus", "An art unit's profile", { id: word }),

  models: route("GET /models", "corpus", "The saved models, with their held-out scores", page),
  modelReport: route(
    "GET /models/:name/report",
    "corpus",
    "A model's scores, confusions, calibration, learning curve and top words",
    { name: word },
  ),
  predict: route(
    "POST /models/:name/predictions",
    "scoring",
    "One result for each record, as `predict --json` gives them",
    {
      name: word,
      records: z.array(z.looseObject({})).min(1).max(256).describe("Applications, with HUPD's field names"),
    },
  ),

  studies: route("GET /studies", "corpus", "The studies that are saved in the workspace", page),
  study: route("GET /studies/:name", "corpus", "A saved study's tables and charts", { name: word }),

  setupPlan: route("GET /setup/plan", "corpus", "What a setup job would download, and how long it would take", cohort),
  import: route("POST /jobs/import", "job", "Starts to import the file in the body", { name: fileName }, "records"),
  setup: route("POST /jobs/setup", "job", "Starts to train the models and build the index that reviews use", {
    ...cohort,
    download: z.boolean().default(false).describe("Allow the download that the plan names"),
  }),
  train: route("POST /jobs/train", "job", "Starts to train a model", {
    task: z.enum(TASKS),
    name: word,
    model: z.enum(TRAINABLE).optional(),
    text: z.array(z.enum(SECTIONS)).optional(),
    meta: z.array(z.enum(META_FIELDS)).optional(),
    epochs: z.int().positive().max(100).optional(),
    force: z.boolean().optional().describe("Replace a model of this name"),
    ...cohort,
  }),
  index: route("POST /jobs/index", "job", "Starts to bring the search index up to date", {}),
  jobs: route("GET /jobs", "server", "The jobs since the server started, the newest first", page),
  job: route("GET /jobs/:id", "server", "A job's state and progress", { id: word }),
  cancel: route("DELETE /jobs/:id", "server", "Stops a job cleanly", { id: word }),
} satisfies Record<string, Route>;

export type RouteName = keyof typeof ROUTES;

export type Input<Name extends RouteName> = z.output<(typeof ROUTES)[Name]["input"]>;

export interface Page<Item> {
  items: Item[];
  total: number;
  offset: number;
  limit: number;
}

export function pageOf<Item>(all: readonly Item[], { offset, limit }: Input<"jobs">): Page<Item> {
  return { items: all.slice(offset, offset + limit), total: all.length, offset, limit };
}
