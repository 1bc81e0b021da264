import { formatCount } from "../format.js";

/** The line that goes with anything made from generated records, or no line if there are none. */
export function generatedNote(generated: number, total: number): string[] {
  if (generated === 0) return [];
  const share = generated === total ? "These records are" : `${formatCount(generated)} of these records are`;
  return [`${total === 1 ? "This record is" : share} generated: no real application is described.`];
}
