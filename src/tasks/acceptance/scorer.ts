// A fitted model with its calibration: applications in, probabilities of a grant out.
import * as z from "zod";
import type { Filing, Inputs, MetaField } from "../../features/inputs.js";
import { logOddsOf, sigmoid } from "../../metrics/log-odds.js";
import type { Explanation, Model } from "../../models/model.js";
import type { Monitor } from "../../progress.js";
import { asDraft } from "../dataset/filing.js";
import { type Line, lineSchema } from "./calibrator.js";

export const CALIBRATION_FILE = "calibration.json";

export const calibrationSchema = z.object({
  line: lineSchema,
  /** For a model that reads what a draft lacks: the line fitted with that hidden, and the years that it knows. */
  draft: z.object({ line: lineSchema, years: z.array(z.int()) }).nullable(),
});

export type ModelCalibration = z.infer<typeof calibrationSchema>;

/** The most telling field that a model reads and a draft lacks, if any. */
export function draftLacks(meta: readonly MetaField[]): "examiner" | "artUnit" | "year" | undefined {
  if (meta.includes("examiner") || meta.includes("examiner-rate")) return "examiner";
  if (meta.includes("art-unit")) return "artUnit";
  return meta.includes("year") ? "year" : undefined;
}

export function asDrafts(inputs: Inputs): Inputs {
  return { filings: inputs.filings.map(asDraft), texts: inputs.texts };
}

export class Scorer implements AsyncDisposable {
  readonly model: Model;
  readonly calibration: ModelCalibration;
  readonly meta: readonly MetaField[];

  constructor(model: Model, calibration: ModelCalibration, meta: readonly MetaField[]) {
    this.model = model;
    this.calibration = calibration;
    this.meta = meta;
  }

  #lineFor(filing: Filing): Line {
    const { line, draft } = this.calibration;
    const field = draftLacks(this.meta);
    if (!draft || !field) return line;
    const known = field === "year" ? filing.year !== null && draft.years.includes(filing.year) : filing[field] !== null;
    return known ? line : draft.line;
  }

  async probabilities(inputs: Inputs, monitor: Monitor): Promise<Float64Array> {
    if (inputs.filings.length === 0) return new Float64Array();
    return logOddsOf(await this.model.predict(inputs, monitor)).map((score, row) => {
      const { slope, intercept } = this.#lineFor(inputs.filings[row]!);
      return sigmoid(slope * score + intercept);
    });
  }

  /** The model's explanation of the first row, on the calibrated scale. */
  async explain(input: Inputs, method?: "integrated-gradients" | "smoothgrad"): Promise<Explanation> {
    const raw = await this.model.explain(input, { label: 1, method });
    const { slope, intercept } = this.#lineFor(input.filings[0]!);
    return {
      method: raw.method,
      baseline: slope * raw.baseline + intercept,
      score: slope * raw.score + intercept,
      contributions: raw.contributions.map((part) => ({ ...part, effect: slope * part.effect })),
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.model[Symbol.asyncDispose]();
  }
}
