// The generated patent office. It is the same for every seed, so a model trained on one seed's applications can be
// tested on another's.
import { Random } from "../../random.js";
import { SUBJECTS, type Subject } from "./subjects.js";

const EXAMINERS_PER_ART_UNIT = 4;

/** Each leniency has mean 0 and standard deviation 1 over the office. */
export interface Examiner {
  readonly number: number;
  /** Also has mean 0 within each art unit. */
  readonly leniency: number;
}

export interface ArtUnit {
  readonly subject: Subject;
  /** The sum of draws for the technology centre, the group and the art unit itself. */
  readonly leniency: number;
  readonly examiners: readonly Examiner[];
}

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

function centred(values: readonly number[]): number[] {
  const centre = mean(values);
  return values.map((value) => value - centre);
}

function standardized(values: readonly number[]): number[] {
  const deviations = centred(values);
  const spread = Math.sqrt(mean(deviations.map((value) => value ** 2)));
  return deviations.map((value) => value / spread);
}

function staffOffice(): ArtUnit[] {
  const draw = (name: string): number => new Random(0, name).normal();
  const units = standardized(
    SUBJECTS.map(({ artUnit }) => draw(artUnit.slice(0, 2)) + draw(artUnit.slice(0, 3)) + draw(artUnit)),
  );
  const desks = Array.from({ length: EXAMINERS_PER_ART_UNIT }, (_, desk) => desk);
  const examiners = standardized(
    SUBJECTS.flatMap(({ artUnit }) => centred(desks.map((desk) => draw(`${artUnit}/${desk}`)))),
  ).map((leniency, index) => ({ number: index + 1, leniency }));
  return SUBJECTS.map((subject, index) => ({
    subject,
    leniency: units[index]!,
    examiners: examiners.slice(index * desks.length, (index + 1) * desks.length),
  }));
}

export const ART_UNITS: readonly ArtUnit[] = staffOffice();
