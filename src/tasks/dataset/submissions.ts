// Applications that come to a saved model from outside the corpus: from files, or as objects from a program.
import { basename } from "node:path";
import { PatentlabError } from "../../errors.js";
import type { Inputs } from "../../features/inputs.js";
import { textsOf } from "../../features/texts.js";
import { type Application, SECTION_FIELDS, type Section } from "../../patent/application.js";
import { recordId } from "../../patent/numbers.js";
import { type Monitor, note } from "../../progress.js";
import { cleanRecord } from "../../sources/clean-record.js";
import { isDocument, readDocument } from "../../sources/drafts/read-draft.js";
import { type ExaminerDirectory, examinerSpellings, filingOf } from "./filing.js";

export interface Submitted {
  id: string;
  application: Partial<Application>;
}

export interface Unscored {
  id: string;
  error: string;
}

export type Submission = Submitted | Unscored;

export interface SubmissionOptions {
  /** Drafts, or files and folders in any format that `importFiles` reads. */
  paths?: readonly string[];
  /** A table's column names, each with the field that it holds. */
  map?: Readonly<Record<string, string>>;
  /** Records with HUPD's key names, such as `{ abstract: "...", filing_date: "2016-01-04" }`. */
  records?: Iterable<object>;
}

const BATCH_SIZE = 512;

function submissionOf(raw: object, fallbackId: string): Submission {
  try {
    const application = cleanRecord({ ...raw });
    return { id: recordId(application) ?? fallbackId, application };
  } catch (error) {
    if (!(error instanceof PatentlabError)) throw error;
    return { id: "id" in raw && typeof raw.id === "string" ? raw.id : fallbackId, error: error.message };
  }
}

async function* fromFiles(
  paths: readonly string[],
  map: SubmissionOptions["map"],
  monitor: Monitor,
): AsyncIterable<Submission[]> {
  const tables: string[] = [];
  for (const path of paths) {
    if (!(await isDocument(path))) {
      tables.push(path);
      continue;
    }
    yield* fromRecordFiles(tables.splice(0), map, monitor);
    yield [await fromDocument(path, monitor)];
  }
  yield* fromRecordFiles(tables, map, monitor);
}

async function fromDocument(path: string, monitor: Monitor): Promise<Submission> {
  try {
    const { id, application, found } = await readDocument(path, monitor);
    note(monitor, `${id} has: ${found.map(({ section }) => section).join(", ")}.`);
    return { id, application };
  } catch (error) {
    if (!(error instanceof PatentlabError) || error.code !== "input") throw error;
    return { id: basename(path), error: error.message };
  }
}

async function* fromRecordFiles(
  paths: readonly string[],
  map: SubmissionOptions["map"],
  monitor: Monitor,
): AsyncIterable<Submission[]> {
  if (paths.length === 0) return;
  const { readFiles } = await import("../../sources/read-files.js");
  const counts = new Map<string, number>();
  for await (const { file, items } of readFiles(paths, {
    map,
    onProgress: monitor.onProgress,
    signal: monitor.signal,
  })) {
    yield items.flatMap((item): Submission[] => {
      if (item.type === "history" || item.type === "class-title") return [];
      const count = (counts.get(file) ?? 0) + 1;
      counts.set(file, count);
      // Without a number, a file's first record goes by the file's name, and later ones by their place in it.
      const unnamed = count === 1 ? basename(file) : `${basename(file)}#${count}`;
      if (item.type === "record") return [{ id: recordId(item.record) ?? unnamed, application: item.record }];
      if (item.type === "skipped") return [{ id: unnamed, error: `${file}: not a US application (${item.reason})` }];
      return [{ id: item.id ?? unnamed, error: `${file}, ${item.position}: ${item.reason}` }];
    });
  }
}

/** Every record of `paths` and then of `records`, in order, in batches. */
export async function* readSubmissions(
  { paths = [], map, records = [] }: SubmissionOptions,
  monitor: Monitor,
): AsyncIterable<Submission[]> {
  let batch: Submission[] = [];
  function* add(submission: Submission): Iterable<Submission[]> {
    if (batch.push(submission) < BATCH_SIZE) return;
    yield batch;
    batch = [];
  }
  if (paths.length > 0) {
    for await (const submissions of fromFiles(paths, map, monitor))
      for (const submission of submissions) yield* add(submission);
  }
  let count = 0;
  for (const record of records) yield* add(submissionOf(record, `record-${++count}`));
  if (batch.length > 0) yield batch;
}

/** Free text as an application that has only the main one of these sections. */
export function submissionOfQuery(text: string, sections: readonly Section[]): Submission {
  const section = sections.find((own) => own !== "title") ?? sections[0] ?? "abstract";
  return text.trim()
    ? { id: "query", application: { [SECTION_FIELDS[section]]: text } }
    : { id: "query", error: "The query is empty." };
}

export function sectionText(application: Partial<Application>, section: Section): string {
  return application[SECTION_FIELDS[section]] ?? "";
}

/** Why a model that reads `sections` cannot score this application, if it cannot. */
export function missingText(application: Partial<Application>, sections: readonly Section[]): string | undefined {
  if (sections.length === 0 || sections.some((section) => sectionText(application, section) !== "")) return undefined;
  return `It has no ${sections.join(" or ")}, which the model reads. Add it, or use a model trained on other text.`;
}

export function inputsOf(
  applications: readonly Partial<Application>[],
  sections: readonly Section[],
  examiners: ExaminerDirectory,
): Inputs {
  return {
    filings: applications.map((application) => filingOf(application, examiners.find(examinerSpellings(application)))),
    texts: Object.fromEntries(
      sections.map((section) => [section, textsOf(applications.map((one) => sectionText(one, section)))]),
    ),
  };
}
