// A cohort's flags as SQL conditions on a row of `applications`. Users' values appear only as literals.
import { sqlString } from "../duckdb.js";
import { PatentlabError } from "../errors.js";
import { DECISIONS } from "../patent/application.js";
import { compactClassCode, parseClassCode } from "../patent/classes.js";
import { examinerNameKey, parseExaminerName } from "../patent/examiners.js";
import { parseDecision } from "../patent/labels.js";
import { type Cohort, cohortSchema, filingRange } from "./cohort.js";

/** The conditions for everything but `ids` and `where`. Throws a `usage` error for a value that cannot be meant. */
export function cohortConditions(cohort: Cohort): string[] {
  const issue = cohortSchema.safeParse(cohort).error?.issues[0];
  if (issue) throw new PatentlabError("usage", `${["cohort", ...issue.path].join(".")}: ${issue.message}.`);
  const alternatives = [
    cohort.classes?.map((code) => classCondition(code, cohort)),
    cohort.filed === undefined ? [] : [filedCondition(cohort.filed)],
    cohort.decisions?.map(decisionCondition),
    cohort.examiners?.map(examinerCondition),
    cohort.artUnits?.map((unit) => `examiner_art_unit = ${sqlString(unit.trim().toUpperCase())}`),
  ];
  return alternatives.flatMap((any) => (any?.length ? [`(${any.join(" OR ")})`] : []));
}

export function mainClass(scheme: Cohort["scheme"]): string {
  if (!scheme) return "coalesce(main_ipcr_label, main_cpc_label)";
  return scheme === "ipc" ? "main_ipcr_label" : "main_cpc_label";
}

function classCondition(typed: string, { anyClass, scheme }: Cohort): string {
  const parsed = parseClassCode(typed);
  if (!parsed)
    throw new PatentlabError("usage", `--class "${typed}" is not a class code. Write it like G06F or G06F17/30.`);
  // What follows the slash is a prefix too, so it is kept as typed: `G06F1/` is one main group, and not G06F17.
  const subgroup = /\/(\d?)$/.exec(typed.trim())?.[1];
  const prefix = subgroup === undefined ? parsed : `${parsed.split("/")[0]}/${subgroup}`;
  const compact = sqlString(compactClassCode(prefix));
  const matches = (code: string): string => {
    if (prefix.length <= 4) return `starts_with(${code}, ${compact})`;
    if (!prefix.includes("/")) return `starts_with(replace(${code}, '/', ''), ${compact})`;
    return `(starts_with(${code}, ${sqlString(prefix)}) OR (starts_with(${code}, ${compact}) AND NOT contains(${code}, '/')))`;
  };
  if (!anyClass) return matches(mainClass(scheme));
  const schemes = scheme ? [scheme === "ipc" ? "ipcr" : "cpc"] : ["ipcr", "cpc"];
  return schemes
    .map(
      (name) =>
        `${matches(`main_${name}_label`)} OR len(list_filter(${name}_labels, lambda code: ${matches("code")})) > 0`,
    )
    .join(" OR ");
}

/** A record that has only a year matches when all of that year is in the range. */
export function filedCondition(filed: string): string {
  const { from, to } = filingRange(filed);
  const firstYear = Number(from.slice(0, 4)) + (from.endsWith("01-01") ? 0 : 1);
  const lastYear = Number(to.slice(0, 4)) - (to.endsWith("12-31") ? 0 : 1);
  return `filing_year BETWEEN ${firstYear} AND ${lastYear} OR filing_date BETWEEN '${from}' AND '${to}'`;
}

function decisionCondition(typed: string): string {
  const decision = parseDecision(typed);
  if (decision) return `decision = '${decision}'`;
  throw new PatentlabError("usage", `--decision "${typed}" is not a label. Choose from ${DECISIONS.join(", ")}.`);
}

/** A name may stop at the last or the first name, and also finds the rows that have only that examiner's id. */
function examinerCondition(typed: string): string {
  const byId = `examiner = ${sqlString(typed.trim().replace(/\.0$/, ""))}`;
  const name = /\d/.test(typed) && !typed.includes(",") ? undefined : parseExaminerName(typed);
  if (!name) return byId;
  const key = examinerNameKey(name);
  const keys = [key, examinerNameKey({ ...name, middle: null })].map(sqlString);
  const longer = sqlString(`${key}${name.first ? " " : ","}`);
  const named = `examiner_name_key IN (${keys.join(", ")}) OR starts_with(examiner_name_key, ${longer})`;
  return `${byId} OR ${named} OR examiner IN (SELECT examiner_id FROM examiners WHERE ${named})`;
}
