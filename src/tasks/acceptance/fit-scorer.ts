import type { Examples } from "../../features/inputs.js";
import { baseLogOdds, logit, logOddsOf } from "../../metrics/log-odds.js";
import type { Estimator, FitContext, Model, ModelSettings } from "../../models/model.js";
import type { Monitor } from "../../progress.js";
import { fitLine, UNCHANGED } from "./calibrator.js";
import { asDrafts, draftLacks, type ModelCalibration, Scorer } from "./scorer.js";

export interface Lesson {
  train: Examples;
  validation: Examples;
  /** The rate to calibrate to; null to keep the model's own probabilities. */
  grantRate: number | null;
}

async function calibrate(
  model: Model,
  { train, validation }: Lesson,
  grantRate: number,
  settings: ModelSettings,
  monitor: Monitor,
): Promise<ModelCalibration> {
  const line = fitLine(logOddsOf(await model.predict(validation, monitor)), validation.labels, grantRate);
  if (!draftLacks(settings.meta)) return { line, draft: null };
  const scores = logOddsOf(await model.predict(asDrafts(validation), monitor));
  const years = [...new Set(train.filings.flatMap(({ year }) => year ?? []))].sort();
  return { line, draft: { line: fitLine(scores, validation.labels, grantRate), years } };
}

/** Fits a model and calibrates it. */
export async function fitScorer(
  estimator: Estimator,
  lesson: Lesson,
  settings: ModelSettings,
  context: FitContext,
): Promise<Scorer> {
  const { train, validation, grantRate } = lesson;
  const fit = (refit: boolean): Promise<Model> => estimator.fit(train, validation, settings, { ...context, refit });
  if (grantRate === null) return new Scorer(await fit(context.refit), { line: UNCHANGED, draft: null }, settings.meta);

  if (estimator.calibrated) {
    // It is calibrated to the rows that it saw. Where those were cut to balance them, Bayes's rule gives the real odds.
    const seen = new Int32Array(train.labels.length + validation.labels.length);
    seen.set(train.labels);
    seen.set(validation.labels, train.labels.length);
    const line = { slope: 1, intercept: logit(grantRate) - baseLogOdds(seen) };
    return new Scorer(await fit(context.refit), { line, draft: null }, settings.meta);
  }

  // The line must come from rows that the model has not learned, so a refitted model takes over that of the first fit.
  const model = await fit(false);
  let calibration: ModelCalibration | undefined;
  try {
    calibration = await calibrate(model, lesson, grantRate, settings, context);
  } finally {
    if (context.refit || !calibration) await model[Symbol.asyncDispose]();
  }
  return new Scorer(context.refit ? await fit(true) : model, calibration, settings.meta);
}
