// What the front pages of both DTD families have in common.
import { parseClassCode } from "../../patent/classes.js";
import { parseApplicationNumber } from "../../patent/numbers.js";
import { type Element, find } from "./element.js";
import { oneLine } from "./prose.js";

export const textAt = (parent: Element | undefined, ...path: string[]): string => oneLine(find(parent, ...path));

/** From a `document-id`, whose kind has another element name in each family. */
export function publicationNumber(id: Element | undefined, kindName: string): string {
  const number = textAt(id, "doc-number");
  return number && `US${number}${textAt(id, kindName)}`;
}

/** The distinct codes, in order. One that is malformed is left out, so that it does not cost the application. */
export function classCodes(written: readonly string[]): string[] {
  return [...new Set(written.flatMap((code) => parseClassCode(code) ?? []))];
}

/**
 * Whether the application itself continues another, given the child in each of its continuation, continuation-in-part
 * and division relations. The list goes on to grandparents, whose child is some other application.
 */
export function isContinuation(applicationNumber: string, childNumbers: readonly string[]): boolean {
  const own = parseApplicationNumber(applicationNumber);
  return childNumbers.some((child) => !/^PCT/i.test(child) && (parseApplicationNumber(child) ?? own) === own);
}
