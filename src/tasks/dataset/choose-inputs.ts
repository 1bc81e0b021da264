// Which sections and fields a model reads, and so which rows it can use.
import { PatentlabError } from "../../errors.js";
import { FILING_FIELDS, type Filing, type Inputs, type MetaField } from "../../features/inputs.js";
import { formatCount } from "../../format.js";
import type { Section } from "../../patent/application.js";
import { type Monitor, warn } from "../../progress.js";

/** The description is ten times as long as the rest together, so it is read only when asked for or all there is. */
export const USUAL_SECTIONS: readonly Section[] = ["title", "abstract", "claims", "background", "summary"];

/** Fewer texts than this, in a cohort that mostly has none, are not worth giving up the other rows for. */
const ENOUGH_TEXTS = 200;

export function hasAnySection(texts: Inputs["texts"], sections: readonly Section[], row: number): boolean {
  return sections.some((section) => texts[section]!.lengths[row]! > 0);
}

function countWith(texts: Inputs["texts"], sections: readonly Section[], rows: readonly number[]): number {
  return rows.filter((row) => hasAnySection(texts, sections, row)).length;
}

export interface TextChoice {
  sections: Section[];
  /** The rows that can be used. */
  rows: number[];
}

/** Every section that half of the rows with text have. A title alone counts as text only where there is little else. */
export function defaultSections(texts: Inputs["texts"], gathered: readonly Section[], rowCount: number): TextChoice {
  const all = Array.from({ length: rowCount }, (_, row) => row);
  for (const telling of [gathered.filter((section) => section !== "title"), gathered]) {
    const rows = all.filter((row) => hasAnySection(texts, telling, row));
    if (rows.length < Math.min(ENOUGH_TEXTS, rowCount / 2)) continue;
    const sections = gathered.filter((section) => countWith(texts, [section], rows) >= rows.length / 2);
    if (sections.length > 0) return { sections, rows: rows.filter((row) => hasAnySection(texts, sections, row)) };
  }
  return { sections: [], rows: all };
}

/** Checks the sections that the user asked for against the cohort. */
export function askedSections(
  texts: Inputs["texts"],
  sections: readonly Section[],
  rowCount: number,
  monitor: Monitor,
): TextChoice {
  const all = Array.from({ length: rowCount }, (_, row) => row);
  for (const section of sections) {
    const count = countWith(texts, [section], all);
    const remedy = "Choose another section with --text; `patentlab audit` shows how full each one is.";
    if (count === 0)
      throw new PatentlabError("input", `No application to learn from has the ${section} section. ${remedy}`);
    if (count < rowCount / 2) {
      warn(
        monitor,
        `Only ${formatCount(count)} of ${formatCount(rowCount)} applications have the ${section} section. ${remedy}`,
      );
    }
  }
  return {
    sections: [...sections],
    rows: sections.length > 0 ? all.filter((row) => hasAnySection(texts, sections, row)) : all,
  };
}

function countKnown(filings: readonly Filing[], field: MetaField): number {
  return filings.filter((filing) => filing[FILING_FIELDS[field]] !== null).length;
}

/** Every field that a tenth of the rows have. The ensemble's examiner rates make `examiner-rate` redundant. */
export function defaultMeta(filings: readonly Filing[]): MetaField[] {
  const fields = ["examiner", "year", "art-unit", "class", "entity"] as const;
  return fields.filter((field) => countKnown(filings, field) >= filings.length / 10);
}

export function checkMeta(filings: readonly Filing[], meta: readonly MetaField[], monitor: Monitor): void {
  for (const field of meta) {
    const count = countKnown(filings, field);
    const remedy = "Leave it out of --meta, or import metadata that has it.";
    if (count === 0)
      throw new PatentlabError("input", `No application to learn from has the ${field} field. ${remedy}`);
    if (count < filings.length / 2) {
      warn(
        monitor,
        `Only ${formatCount(count)} of ${formatCount(filings.length)} applications have the ${field} field. ${remedy}`,
      );
    }
  }
}
