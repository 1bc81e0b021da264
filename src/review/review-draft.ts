import * as z from "zod";
import { measureClaims } from "../features/claim-measures.js";
import type { RunContext } from "../models/model.js";
import { draftAbstract } from "../patent/abstract/draft-abstract.js";
import { type Application, SECTION_FIELDS } from "../patent/application.js";
import { parseClassCode } from "../patent/classes.js";
import type { Draft } from "../patent/draft.js";
import type { Submitted } from "../tasks/dataset/submissions.js";
import { predictWith } from "../tasks/predict.js";
import type { RankedLabel } from "../tasks/ranking/predictor.js";
import type { TaskName, TypesByTask } from "../tasks/registry.js";
import type { OpenModel } from "../tasks/saved/open-model.js";
import { Shelf } from "../tasks/shelf.js";
import type { SimilarResult } from "../tasks/similar/searcher.js";
import { deviceSchema } from "../tasks/train-options.js";
import { validateOptions } from "../validate.js";
import {
  type Advisers,
  isUnavailable,
  NO_WRITER,
  openAdvisers,
  orUnavailable,
  REVIEW_TASKS,
  type Unavailable,
} from "./advisers.js";
import { type CheckOptions, type CheckResult, checkLoaded, type DraftSource, loadDraft } from "./check-draft.js";
import { type Field, readField } from "./field.js";
import { type Assumptions, type Odds, oddsOf } from "./odds.js";
import { compareChecks, type Revision } from "./revision.js";

export interface ReviewOptions extends CheckOptions, Assumptions, RunContext {
  /** An earlier version of the draft. */
  against?: DraftSource;
  /** Saved models to use, each for its own task. Default: those of `setup`, else the newest. */
  use?: string[];
  /** The draft's subclass, if you know it. Default: its own code if it has one, else the likeliest. */
  subclass?: string;
}

export interface Review extends CheckResult {
  title: string | null;
  /** Whether generated records lie behind it. Every figure is then an illustration. */
  generated: boolean;
  field: Field;
  odds: Odds | Unavailable;
  classes: { labels: RankedLabel[] } | Unavailable;
  artUnits: { labels: RankedLabel[] } | Unavailable;
  similar: SimilarResult | Unavailable;
  /** `percentile` is the share of the field's first claims that are shorter. */
  firstClaim: { words: number; field: { median: number; percentile: number; rows: number } | null } | null;
  abstract: { text: string } | Unavailable;
  warnings: string[];
  revision: Revision | null;
}

const SHOWN = 5;
const LEAST_CLAIMS = 20;
const CONTINUATION = /\b(?:is an?|as an?) (?:continuation|divisional)\b/i;

const optionsSchema = deviceSchema.extend({
  use: z.array(z.string()).default([]),
  entity: z.enum(["large", "small", "micro"]).optional(),
  subclass: z
    .string()
    .refine((code) => (parseClassCode(code)?.length ?? 0) >= 4, "Write it like G06F")
    .optional(),
});

async function ask<Task extends TaskName>(
  model: OpenModel<Task> | Unavailable,
  draft: Submitted,
  context: RunContext,
): Promise<TypesByTask[Task]["prediction"] | Unavailable> {
  if (isUnavailable(model)) return model;
  const [result] = await predictWith(model, [draft], context);
  return "error" in result! ? { unavailable: result.error } : result!;
}

async function rank(
  model: Advisers["subject" | "art-unit"],
  draft: Submitted,
  context: RunContext,
): Promise<Review["classes"]> {
  const result = await ask<"subject" | "art-unit">(model, draft, context);
  return isUnavailable(result) ? result : { labels: result.labels.slice(0, SHOWN) };
}

async function suggestAbstract(
  model: Advisers["abstract"] | undefined,
  draft: Draft,
  context: RunContext,
): Promise<Review["abstract"]> {
  if (!model) return orUnavailable(async () => ({ text: draftAbstract(draft.application.claims!) }));
  const result = await ask(model, draft, context);
  return isUnavailable(result) ? result : { text: result.abstract };
}

/** Only its text, as before filing. A record's examiner and outcome are not the draft's to know. */
function asFiled({ id, application }: Draft, classCode: string | undefined): Submitted {
  const texts: Partial<Application> = Object.fromEntries(
    Object.values(SECTION_FIELDS).map((field) => [field, application[field]]),
  );
  return { id, application: { ...texts, main_ipcr_label: classCode } };
}

function firstClaimOf({ application }: Draft, lengths: readonly number[]): Review["firstClaim"] {
  const words = measureClaims(application.claims ?? "")?.firstClaimWords;
  if (words === undefined) return null;
  const median = lengths.toSorted((a, b) => a - b)[lengths.length >> 1]!;
  const percentile = Math.round((100 * lengths.filter((length) => length < words).length) / lengths.length);
  return { words, field: lengths.length >= LEAST_CLAIMS ? { median, percentile, rows: lengths.length } : null };
}

/**
 * A draft's odds with their reasons, where it will be examined, the nearest earlier filings, its faults and an abstract.
 * A part that the workspace cannot give says why and what adds it. Nothing is stored or sent.
 *
 * @example
 * const { odds, findings } = await reviewDraft({ draft: "pump-v2.docx", against: "pump-v1.docx" });
 */
export async function reviewDraft(options: ReviewOptions): Promise<Review> {
  const { workspace, device, precision, signal, onProgress } = options;
  await using shelf = new Shelf({ workspace, device, precision, signal, onProgress });
  return await reviewWith(shelf, options);
}

export async function reviewWith(shelf: Shelf, options: ReviewOptions): Promise<Review> {
  const { use, subclass: given } = validateOptions(optionsSchema, options);
  const { workspace, device, precision, signal, onProgress } = options;
  const context = { workspace, device, precision, signal, onProgress };
  const draft = await loadDraft(options.draft, context);
  const checked = checkLoaded(draft, options);
  const earlier = options.against === undefined ? undefined : await loadDraft(options.against, context);
  const changes = earlier && compareChecks(checked, checkLoaded(earlier, options));
  const { application } = draft;

  const attempt = <Part>(work: () => Promise<Part>): Promise<Part | Unavailable> =>
    orUnavailable(() => shelf.use(work));
  const [advisers, similar] = await Promise.all([
    openAdvisers(shelf, use, context),
    attempt(async () => (await shelf.searcher()).similar({ ...context, application, top: SHOWN, earlier: true })),
  ]);
  const classes = await rank(advisers.subject, asFiled(draft, undefined), context);
  const known = isUnavailable(advisers.acceptance) ? undefined : advisers.acceptance.familiarity;
  const code =
    (given && parseClassCode(given)) ??
    application.main_ipcr_label ??
    application.main_cpc_label ??
    (isUnavailable(classes) ? known?.onlySubclass : classes.labels[0]!.label);
  const { firstClaims, generated, ...field } = await readField(code?.slice(0, 4) ?? null, known?.years ?? [], context);
  const oddsFor = (own: Draft): Promise<Odds | Unavailable> =>
    attempt(() => oddsOf(advisers, asFiled(own, code), field, options));

  const before = earlier && (await oddsFor(earlier));
  const isContinuation = application.continuation || CONTINUATION.test(checked.texts.description.slice(0, 3000));
  return {
    ...checked,
    title: application.title ?? null,
    generated:
      generated ||
      REVIEW_TASKS.map((task) => advisers[task]).some((model) => "info" in model && model.info.generated) ||
      ("matches" in similar && similar.matches.some((match) => match.generated)),
    field,
    odds: await oddsFor(draft),
    classes,
    artUnits: await rank(advisers["art-unit"], asFiled(draft, code), context),
    similar,
    firstClaim: firstClaimOf(draft, firstClaims),
    abstract: await suggestAbstract(advisers.abstract === NO_WRITER ? undefined : advisers.abstract, draft, context),
    warnings: [
      isContinuation
        ? "This draft reads as a continuation or divisional. Those are outside the training data, so its odds may be far off."
        : "Continuations and divisionals are outside the training data. If this is one, its odds may be far off.",
    ],
    revision: changes
      ? {
          ...changes,
          probability: before && "probability" in before ? before.probability : null,
          firstClaimWords: firstClaimOf(earlier, [])?.words ?? null,
        }
      : null,
  };
}
