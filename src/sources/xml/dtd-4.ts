// DTD 4.0 to 4.6, used since 2005: the root is `us-patent-application`.
import type { Cells } from "../clean-record.js";
import { attribute, children, descendants, type Element, find, rawText } from "./element.js";
import { classCodes, isContinuation, publicationNumber, textAt } from "./front-page.js";
import { oneLine } from "./prose.js";
import { textFields } from "./sections.js";

const CONTINUING = ["continuation", "continuation-in-part", "division"];

export function dtd4Fields(root: Element): Cells {
  const front = find(root, "us-bibliographic-data-application");
  const application = find(front, "application-reference", "document-id");
  const publication = find(front, "publication-reference", "document-id");
  const number = textAt(application, "doc-number");
  const relations = CONTINUING.flatMap((name) => children(find(front, "us-related-documents"), name));
  return {
    application_number: number,
    publication_number: publicationNumber(publication, "kind"),
    title: textAt(front, "invention-title"),
    filing_date: textAt(application, "date"),
    date_produced: attribute(root, "date-produced"),
    date_published: textAt(publication, "date"),
    ipcr_labels: classCodes(ipcCodes(front)),
    cpc_labels: classCodes(descendants(find(front, "classifications-cpc"), "classification-cpc").map(codeInParts)),
    ...uspc(rawText(find(front, "classification-national", "main-classification"))),
    inventor_list: [
      ...inventors(find(front, "us-parties") ?? find(front, "parties")),
      ...children(front, "us-deceased-inventor"),
    ].map(inventor),
    continuation: isContinuation(
      number,
      relations.map((relation) => textAt(relation, "relation", "child-doc", "document-id", "doc-number")),
    ),
    foreign: children(find(front, "priority-claims"), "priority-claim").length > 0,
    ...textFields({
      abstracts: children(root, "abstract"),
      claims: find(root, "claims"),
      description: find(root, "description"),
    }),
  };
}

function codeInParts(code: Element): string {
  const [section, mainClass, subclass, group, subgroup] = [
    "section",
    "class",
    "subclass",
    "main-group",
    "subgroup",
  ].map((part) => textAt(code, part));
  return `${section}${mainClass}${subclass}${group && `${group}/${subgroup}`}`;
}

/** The main code first. */
function ipcCodes(front: Element | undefined): string[] {
  const reformed = children(find(front, "classifications-ipcr"), "classification-ipcr");
  const first = reformed.filter((code) => textAt(code, "symbol-position") === "F");
  const whole = children(find(front, "classification-ipc")).filter(({ name }) => name.endsWith("-classification"));
  return [...[...first, ...reformed].map(codeInParts), ...whole.map(oneLine)];
}

/** Three columns for the class, three for the subclass, then its decimals, padded with spaces or zeros. */
function uspc(code: string): Cells {
  if (code.trim() === "") return {};
  const zeroed = code.trimEnd().replaceAll(" ", "0");
  return { uspc_class: code.slice(0, 3).trim(), uspc_subclass: zeroed.slice(3).padEnd(6, "0") };
}

/** Up to 4.2 most inventors are listed as applicants, and only the others under `inventors`. */
function inventors(parties: Element | undefined): Element[] {
  const listed = children(find(parties, "inventors"));
  const applicants = children(
    find(parties, "applicants") ?? (listed.length > 0 ? undefined : find(parties, "us-applicants")),
  );
  return [...applicants.filter((applicant) => attribute(applicant, "app-type") === "applicant-inventor"), ...listed];
}

function inventor(person: Element): Record<string, string> {
  const entry = find(person, "addressbook") ?? person;
  return {
    inventor_name_last: textAt(entry, "last-name") || textAt(entry, "name"),
    inventor_name_first: textAt(entry, "first-name"),
    inventor_city: textAt(entry, "address", "city"),
    inventor_state: textAt(entry, "address", "state"),
    inventor_country: textAt(entry, "address", "country") || textAt(person, "residence", "country"),
  };
}
