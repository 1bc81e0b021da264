// Newer PatEx releases name examiners without an id, so one examiner has to be recognised by name.

export interface ExaminerName {
  last: string;
  first?: string | null;
  middle?: string | null;
}

/**
 * The USPTO's `LAST, FIRST MIDDLE`, or `First Middle Last`. Undefined for a blank, and for the names that stand in
 * until an examiner is assigned.
 */
export function parseExaminerName(text: string): ExaminerName | undefined {
  const parts = text.split(",").map((part) => part.split(/\s+/).filter(Boolean));
  const given = parts.pop()!;
  const last = (parts.length > 0 ? parts.flat() : given.splice(-1)).join(" ");
  if (last === "") return undefined;
  const name = { last, first: given[0], middle: given.slice(1).join(" ") || undefined };
  return isUnassigned(name) ? undefined : name;
}

/** Whether this is a name that the USPTO gives in place of an examiner's, such as `CENTRAL, DOCKET`. */
export function isUnassigned({ last, first }: ExaminerName): boolean {
  return /^(?:central docket|docket central|not,? defined|none none|unassigned)$/i.test(
    `${last} ${first ?? ""}`.trim(),
  );
}

/**
 * The same for every spelling of a name: `KOSLOW, CAROL M`. Letter case, accents and punctuation are dropped, and the
 * middle name is cut to its initial. HUPD's JSON often lacks the middle name, so match it by a key made without one.
 */
export function examinerNameKey({ last, first, middle }: ExaminerName): string {
  const given = `${letters(first ?? "")} ${letters(middle ?? "").slice(0, 1)}`.trim();
  return given ? `${letters(last)}, ${given}` : letters(last);
}

function letters(name: string): string {
  return name
    .normalize("NFD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toUpperCase();
}
