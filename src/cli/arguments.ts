// Parsers for option values. Ranges are the library's to check.
import { InvalidArgumentError } from "commander";

export function integer(text: string): number {
  if (!/^-?\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

export function decimal(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new InvalidArgumentError("Give a number.");
  return Number(text);
}

/** `a,b`, also over a repeated option. */
export function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").flatMap((item) => item.trim() || [])];
}

/** A repeated option whose values may hold commas. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function positiveInteger(text: string): number {
  if (integer(text) < 1) throw new InvalidArgumentError("Give a number above zero.");
  return Number(text);
}

/** A list in which `none` stands for the empty one. */
export function choices(text: string, earlier: string[] = []): string[] {
  if (list(text).length === 0) throw new InvalidArgumentError("Give at least one, or none.");
  return list(text.toLowerCase(), earlier).filter((item) => item !== "none");
}
