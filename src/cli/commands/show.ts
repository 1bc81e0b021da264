import type { Command } from "commander";
import type { FoundApplication } from "../../corpus/corpus.js";
import { shorten } from "../../format.js";
import { SECTION_FIELDS, SECTIONS } from "../../patent/application.js";
import { generatedNote } from "../generated-note.js";
import { print, printJson } from "../output.js";
import { run } from "../run.js";

const SHOWN_CHARACTERS = 1500;

export function addShowCommand(program: Command): void {
  const command = program
    .command("show")
    .description("show one application")
    .argument("<id>", "its application, publication or patent number, or its table's own id")
    .option("--full", "print long sections in full");
  command.action((id: string, { full = false }: { full?: boolean }) =>
    run(command, async (environment, json) => {
      const { getApplication } = await import("../../corpus/list-applications.js");
      const application = await getApplication({ ...environment, id });
      await (json ? printJson(application) : print(...describe(application, full)));
    }),
  );
}

function joined(parts: readonly unknown[], separator: string = ", "): string {
  return parts.filter(Boolean).join(separator);
}

function describe(application: FoundApplication, full: boolean): string[] {
  const { decision, published_decision, examiner_id, appl_status_date } = application;
  const examiner = joined([
    application.examiner_name_last,
    joined([application.examiner_name_first, application.examiner_name_middle], " "),
  ]);
  const inventors = application.inventor_list?.map((inventor) => {
    const place = joined([inventor.inventor_city, inventor.inventor_state, inventor.inventor_country]);
    return joined([inventor.inventor_name_first, inventor.inventor_name_last, place && `(${place})`], " ");
  });
  const facts = {
    Application: application.application_number,
    Filed: application.filing_date ?? application.filing_year,
    Publication: joined([application.publication_number, application.date_published]),
    Patent: joined([application.patent_number, application.patent_issue_date]),
    Abandoned: application.abandon_date,
    Decision: joined([
      decision,
      published_decision && published_decision !== decision && `published as ${published_decision}`,
    ]),
    Status: joined([application.appl_status_desc ?? application.appl_status_code, appl_status_date]),
    IPC: joined([...new Set([application.main_ipcr_label, ...(application.ipcr_labels ?? [])])]),
    CPC: joined([...new Set([application.main_cpc_label, ...(application.cpc_labels ?? [])])]),
    USPC: joined([application.uspc_class, application.uspc_subclass], "/"),
    Examiner: examiner && examiner_id ? `${examiner} (${examiner_id})` : examiner || examiner_id,
    "Art unit": application.examiner_art_unit,
    Entity: application.entity_size,
    Priority: application.foreign && "foreign",
    Inventors: joined(inventors ?? [], "; "),
  };
  const sections = SECTIONS.slice(1).flatMap((section) => {
    const text = application[SECTION_FIELDS[section]];
    if (!text) return [];
    const cut = !full && text.length > SHOWN_CHARACTERS;
    return ["", section.toUpperCase(), cut ? `${shorten(text, SHOWN_CHARACTERS)} (--full prints the rest)` : text];
  });
  return [
    joined([application.id, application.title], "  "),
    ...generatedNote(Number(application.generated), 1),
    "",
    ...Object.entries(facts).flatMap(([name, value]) => (value ? `${name.padEnd(13)}${value}` : [])),
    ...sections,
  ];
}
