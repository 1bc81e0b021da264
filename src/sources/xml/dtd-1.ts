// DTD 1.5 and 1.6, used from 2001 to 2004: the root is `patent-application-publication`.
import type { Cells } from "../clean-record.js";
import { children, descendants, type Element, find } from "./element.js";
import { classCodes, isContinuation, publicationNumber, textAt } from "./front-page.js";
import { oneLine } from "./prose.js";
import { textFields } from "./sections.js";

const CONTINUING = ["continuation-of", "continuation-in-part-of", "division-of"];

export function dtd1Fields(root: Element): Cells {
  const front = find(root, "subdoc-bibliographic-information");
  const technical = find(front, "technical-information");
  const number = textAt(front, "domestic-filing-data", "application-number", "doc-number");
  const ipc = classCodes(descendants(find(technical, "classification-ipc"), "ipc").map(oneLine));
  const uspc = find(technical, "classification-us", "classification-us-primary", "uspc");
  const relations = CONTINUING.flatMap((name) => descendants(find(front, "continuity-data"), name));
  return {
    application_number: number,
    publication_number: publicationNumber(find(front, "document-id"), "kind-code"),
    title: textAt(technical, "title-of-invention"),
    filing_date: textAt(front, "domestic-filing-data", "filing-date"),
    date_published: textAt(front, "document-id", "document-date"),
    ipcr_labels: ipc,
    uspc_class: textAt(uspc, "class"),
    uspc_subclass: textAt(uspc, "subclass"),
    inventor_list: children(find(front, "inventors")).map(inventor),
    continuation: isContinuation(
      number,
      relations.map((relation) => textAt(relation, "parent-child", "child", "document-id", "doc-number")),
    ),
    foreign: find(front, "foreign-priority-data") !== undefined,
    ...textFields({
      abstracts: children(root, "subdoc-abstract"),
      claims: find(root, "subdoc-claims"),
      description: find(root, "subdoc-description"),
    }),
  };
}

function inventor(person: Element): Record<string, string> {
  // The postal address is often the attorney's.
  const home =
    find(person, "residence", "residence-us") ??
    find(person, "residence", "residence-non-us") ??
    find(person, "address");
  return {
    inventor_name_last: textAt(person, "name", "family-name"),
    inventor_name_first: textAt(person, "name", "given-name"),
    inventor_city: textAt(home, "city"),
    inventor_state: textAt(home, "state"),
    inventor_country: oneLine(descendants(home, "country-code")[0]),
  };
}
