// The flags that select a cohort, the same on every command.
import { readFile } from "node:fs/promises";
import { type Command, Option } from "commander";
import type { Cohort } from "../corpus/cohort.js";
import { hasCode, PatentlabError } from "../errors.js";
import { list, repeated } from "./arguments.js";

export interface CohortFlags extends Pick<Cohort, "anyClass" | "scheme" | "filed" | "where" | "labels"> {
  class?: string[];
  decision?: string[];
  examiner?: string[];
  artUnit?: string[];
  ids?: string;
}

export function addCohortOptions(command: Command): Command {
  const options = [
    new Option("--class <codes>", "prefixes of the main class code, such as G06F or G06F17/30").argParser(filledList),
    new Option("--any-class", "match --class against all of an application's codes"),
    new Option("--scheme <scheme>", "match --class in this scheme only").choices(["ipc", "cpc"]),
    new Option("--filed <range>", "a filing year, date or range: 2014, 2011..2016, 2014-06-19.."),
    new Option("--decision <labels>", "labels, such as accepted,rejected").argParser(filledList),
    new Option("--examiner <id|name>", 'an id, or a name as "LAST, FIRST"; repeat it for several').argParser(examiners),
    new Option("--art-unit <units>", "art units, such as 2161,2162").argParser(filledList),
    new Option("--ids <file>", "a file with one application, publication or patent number on each line"),
    new Option("--where <sql>", "an SQL condition on the corpus's columns"),
    labelsOption(),
  ];
  for (const option of options) command.addOption(option.helpGroup("Cohort:"));
  return command;
}

export function labelsOption(): Option {
  const help = "the label that the status implies, where known (default), or the published one";
  return new Option("--labels <kind>", help).choices(["status", "published"]);
}

/** An empty value, as from an unset shell variable, is kept so that it is refused and does not select everything. */
function filledList(text: string, earlier: string[] = []): string[] {
  return list(text).length > 0 ? list(text, earlier) : [...earlier, text];
}

/** A name has a comma in it, so only ids can be listed with commas. */
function examiners(text: string, earlier?: string[]): string[] {
  return /^\d[\d.,\s]*$/.test(text) ? list(text, earlier) : repeated(text, earlier);
}

/** The cohort that parsed flags describe. It has only the keys that were given. */
export async function cohortOf(flags: CohortFlags): Promise<Cohort> {
  const cohort: Cohort = {
    classes: flags.class,
    anyClass: flags.anyClass,
    scheme: flags.scheme,
    filed: flags.filed,
    decisions: flags.decision,
    examiners: flags.examiner,
    artUnits: flags.artUnit,
    ids: flags.ids === undefined ? undefined : await readIds(flags.ids),
    where: flags.where,
    labels: flags.labels,
  };
  return Object.fromEntries(Object.entries(cohort).filter(([, value]) => value !== undefined));
}

async function readIds(path: string): Promise<string[]> {
  const bytes = await readFile(path).catch((cause) => {
    if (!hasCode(cause, "ENOENT", "EISDIR")) throw cause;
    throw new PatentlabError(
      "not-found",
      `--ids ${path}: there is no such file. Give a file with one number on each line.`,
    );
  });
  if (bytes.includes(0)) throw new PatentlabError("input", `--ids ${path}: it is not UTF-8 text. Save it as UTF-8.`);
  // A spreadsheet quotes a number that has commas, and may end each line with separators.
  const lines = new TextDecoder().decode(bytes).split(/[\r\n]+/);
  const ids = lines.map((line) => /^[\s"]*(.*[^\s",;])?/.exec(line)?.[1] ?? "").filter(Boolean);
  if (ids.length === 0) throw new PatentlabError("input", `--ids ${path}: it is empty. Put one number on each line.`);
  return ids;
}
