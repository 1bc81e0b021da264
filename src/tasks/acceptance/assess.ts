// How acceptance is scored.
import * as z from "zod";
import { groupRows } from "../../features/group-rows.js";
import { aucWithin } from "../../metrics/auc.js";
import { type BinaryScores, balancedAccuracyAt, scoreBinary } from "../../metrics/binary.js";
import { type Calibration, calibration } from "../../metrics/calibration.js";
import { type Estimate, mean, proportion } from "../../metrics/intervals.js";
import { compareBinary, type PairedScores } from "../../metrics/paired.js";

const probability = z.number().min(0).max(1);

/** One decided application, with what the model and its baselines said of it. */
export const outcomeSchema = z.object({
  id: z.string(),
  label: z.literal([0, 1]),
  probability,
  /** With the examiner, art unit and year hidden. */
  asDraft: probability.optional(),
  metadataOnly: probability.optional(),
  yearOnly: probability.optional(),
  year: z.int().nullable(),
  subclass: z.string().nullable(),
  entity: z.string().nullable(),
});

export type Outcome = z.infer<typeof outcomeSchema>;

export interface AcceptanceScores extends BinaryScores {
  /** The AUC among applications of the same filing year, which the year itself cannot raise. */
  aucWithinYears: Estimate | null;
  /** With the cut at the training grant rate, not one half: the figure to set beside one from a balanced test set. */
  balancedAccuracyAtBaseRate: Estimate | null;
  calibrationError: number;
}

export interface Baselines {
  /** The training grant rate for every row. */
  majority: AcceptanceScores;
  /** The ensemble on all the cohort's metadata and no text. */
  metadataOnly: AcceptanceScores | null;
  yearOnly: AcceptanceScores | null;
}

export interface SliceScores extends BinaryScores {
  value: string;
  grantRate: Estimate;
  meanProbability: number;
}

export interface Assessment {
  scores: AcceptanceScores;
  /** The model's scores with the examiner, art unit and year hidden. Null where it reads none of them. */
  asDraft: AcceptanceScores | null;
  baselines: Baselines;
  calibration: Calibration;
  byYear: SliceScores[];
  /** By subclass, largest first. */
  byClass: SliceScores[];
  byEntity: SliceScores[];
}

function labelsOf(outcomes: readonly Outcome[]): Int32Array {
  return Int32Array.from(outcomes, ({ label }) => label);
}

function probabilitiesOf(outcomes: readonly Outcome[]): Float64Array {
  return Float64Array.from(outcomes, (outcome) => outcome.probability);
}

export function scoreOutcomes(
  outcomes: readonly Outcome[],
  grantRate: number,
  probabilities: Float64Array = probabilitiesOf(outcomes),
): AcceptanceScores {
  const labels = labelsOf(outcomes);
  return {
    ...scoreBinary(labels, probabilities),
    aucWithinYears: aucWithin(labels, probabilities, groupRows(outcomes, ({ year }) => year).values()),
    balancedAccuracyAtBaseRate: balancedAccuracyAt(grantRate, labels, probabilities),
    calibrationError: calibration(labels, probabilities).error,
  };
}

function slices(outcomes: readonly Outcome[], field: "year" | "subclass" | "entity"): SliceScores[] {
  const groups = [...groupRows(outcomes, (outcome) => outcome[field]?.toString() ?? null)];
  return groups
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([value, rows]) => {
      const slice = rows.map((row) => outcomes[row]!);
      const [labels, probabilities] = [labelsOf(slice), probabilitiesOf(slice)];
      const grantRate = proportion(labels.filter(Boolean).length, labels.length)!;
      return { value, grantRate, meanProbability: mean(probabilities), ...scoreBinary(labels, probabilities) };
    });
}

/** `grantRate` is that of the rows that the model learned from. */
export function assess(outcomes: readonly Outcome[], grantRate: number): Assessment {
  const scoresOf = (column: "asDraft" | "metadataOnly" | "yearOnly"): AcceptanceScores | null =>
    outcomes[0]![column] === undefined
      ? null
      : scoreOutcomes(
          outcomes,
          grantRate,
          Float64Array.from(outcomes, (outcome) => outcome[column]!),
        );
  return {
    scores: scoreOutcomes(outcomes, grantRate),
    asDraft: scoresOf("asDraft"),
    baselines: {
      majority: scoreOutcomes(outcomes, grantRate, new Float64Array(outcomes.length).fill(grantRate)),
      metadataOnly: scoresOf("metadataOnly"),
      yearOnly: scoresOf("yearOnly"),
    },
    calibration: calibration(labelsOf(outcomes), probabilitiesOf(outcomes)),
    byYear: slices(outcomes, "year"),
    byClass: slices(outcomes, "subclass").sort((a, b) => b.rows - a.rows),
    byEntity: slices(outcomes, "entity"),
  };
}

/** Two models' outcomes for the same rows, in the same order. */
export function compareOutcomes(first: readonly Outcome[], second: readonly Outcome[]): PairedScores {
  return compareBinary(labelsOf(first), probabilitiesOf(first), probabilitiesOf(second));
}
