import type { Command } from "commander";
import type { AuditReport, Fullness } from "../../corpus/audit-corpus.js";
import { formatCount, percent, plural } from "../../format.js";
import { addCohortOptions, type CohortFlags, cohortOf } from "../cohort-options.js";
import { generatedNote } from "../generated-note.js";
import { print, printJson, table } from "../output.js";
import { run } from "../run.js";

/** The fields that models read, which are those shown for each year. */
const MAIN_FIELDS = {
  Label: "decision",
  Title: "title",
  Abstract: "abstract",
  Claims: "claims",
  Description: "full_description",
  IPC: "main_ipcr_label",
  CPC: "main_cpc_label",
  "Examiner id": "examiner_id",
  "Examiner name": "examiner_name_last",
  "Art unit": "examiner_art_unit",
};

export function addAuditCommand(program: Command): void {
  const command = program
    .command("audit")
    .description("look for gaps, contradictions, repeats, impossible dates and pending years in a cohort");
  addCohortOptions(command).action((flags: CohortFlags) =>
    run(command, async (environment, json) => {
      const { auditCorpus } = await import("../../corpus/audit-corpus.js");
      const report = await auditCorpus({ ...environment, cohort: await cohortOf(flags) });
      await (json ? printJson(report) : print(...describe(report)));
    }),
  );
}

/** Rounding never turns some into none or all. */
function filled({ applications, fields }: Fullness, field: string): string {
  const count = fields[field] ?? 0;
  if (count === 0) return "-";
  return percent(count === applications ? 1 : Math.min(0.999, Math.max(0.001, count / applications)));
}

function part(heading: string, header: string[], rows: string[][]): string[] {
  return rows.length > 0 ? ["", heading, table(header, rows)] : ["", `${heading}: none.`];
}

function describe(report: AuditReport): string[] {
  const { applications, fieldsBySource: sources } = report;
  if (applications === 0) return ["0 applications."];
  const tally = (row: { applications: number; examples: string[] }): string[] => [
    formatCount(row.applications),
    row.examples.join(", "),
  ];
  return [
    `${plural(applications, "application")}.`,
    ...generatedNote(report.generatedApplications, applications),
    ...part(
      "How full each field is, by source",
      ["Field", ...sources.map((group) => group.sources.join("+"))],
      [
        ["(applications)", ...sources.map((group) => formatCount(group.applications))],
        ...Object.keys(sources[0]!.fields).map((field) => [field, ...sources.map((group) => filled(group, field))]),
      ],
    ),
    ...part(
      "How full the main fields are, by filing year (--json has every field)",
      ["Filed", "Applications", ...Object.keys(MAIN_FIELDS)],
      report.fieldsByYear.map((group) => [
        String(group.year ?? "unknown"),
        formatCount(group.applications),
        ...Object.values(MAIN_FIELDS).map((field) => filled(group, field)),
      ]),
    ),
    ...part(
      "Years with pending applications (grants close sooner, so their decided ones overstate the grant rate)",
      ["Filed", "Labelled", "Pending", "Share"],
      report.pendingByYear.flatMap(({ year, labelled, pending, share }) =>
        share ? [[String(year ?? "unknown"), formatCount(labelled), formatCount(pending), percent(share)]] : [],
      ),
    ),
    ...part(
      "Published labels that contradict the status",
      ["Published", "Status", "Applications", "Such as"],
      report.contradictions.map((row) => [row.published, row.status, ...tally(row)]),
    ),
    ...part(
      "Repeated texts",
      ["Section", "Texts", "Applications", "Such as"],
      report.repeatedTexts
        .filter((row) => row.texts > 0)
        .map((row) => [row.field, formatCount(row.texts), ...tally(row)]),
    ),
    ...part(
      "Impossible dates and other faults",
      ["Fault", "Applications", "Such as"],
      report.findings.filter((row) => row.applications > 0).map((row) => [row.description, ...tally(row)]),
    ),
  ];
}
