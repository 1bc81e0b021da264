import type { Inputs } from "../../features/inputs.js";
import type { Monitor } from "../../progress.js";
import type { Contribution } from "../model.js";
import type { Column } from "../stack/stack.js";

/** One known column's part in one row's log odds: `slope × (value − mean)`. */
export interface Term {
  slope: number;
  value: number;
  mean: number;
}

/** Something that gives the stack one or more columns. */
export interface Member {
  readonly columns: readonly Omit<Column, "values">[];
  /** By column, then by row; NaN where unknown. */
  values(inputs: Inputs, monitor: Monitor): Promise<Float64Array[]>;
  /** Splits the sum of its columns' terms into contributions and a constant. Unknown columns have no term. */
  explain(
    input: Inputs,
    terms: readonly (Term | undefined)[],
  ): Promise<{ constant: number; contributions: Contribution[] }>;
}

/** A member with its values for the rows that it learned from, none of which saw its own row's label. */
export interface FittedMember<M extends Member = Member> {
  member: M;
  heldOut: Float64Array[];
}

/** The explanation of a member whose every column is one measure or field. Columns of one name are added up. */
export function explainByColumn(
  subjects: readonly Omit<Contribution, "effect">[],
  terms: readonly (Term | undefined)[],
): { constant: number; contributions: Contribution[] } {
  const byName = new Map<string, Contribution>();
  subjects.forEach((subject, column) => {
    const term = terms[column];
    if (!term) return;
    const effect = (byName.get(subject.name)?.effect ?? 0) + term.slope * (term.value - term.mean);
    byName.set(subject.name, { ...subject, effect });
  });
  return { constant: 0, contributions: [...byName.values()] };
}
