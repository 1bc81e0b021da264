import { isUtf8 } from "node:buffer";
import { PatentlabError } from "../../errors.js";
import { formatBytes, formatCount } from "../../format.js";
import { parseApplicationNumber } from "../../patent/numbers.js";
import { cleanCells } from "../clean-record.js";
import type { Position, SourceItem } from "../source.js";
import { dtd1Fields } from "./dtd-1.js";
import { dtd4Fields } from "./dtd-4.js";
import { parseElement, XmlFault } from "./parse-element.js";
import { MAX_DOCUMENT_BYTES, type RawDocument } from "./split-documents.js";

const OTHER_KINDS = new Map([
  ["us-patent-grant", "patent grant"],
  ["PATDOC", "patent grant"],
  ["sequence-cwu", "sequence listing"],
  ["ST26SequenceListing", "sequence listing"],
]);

export interface DocumentBatch {
  documents: RawDocument[];
  /** How many documents of the file came before these. */
  before: number;
}

export function readDocuments({ documents, before }: DocumentBatch): SourceItem[] {
  return documents.map(({ bytes, kind }, index) =>
    // A Buffer arrives in another thread as a plain Uint8Array.
    readDocument(
      { bytes: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), kind },
      `document ${before + index + 1}`,
    ),
  );
}

/** A document's record, or why it has none. Whatever is wrong with it costs that document only. */
function readDocument({ bytes, kind }: RawDocument, position: Position): SourceItem {
  if (kind === "other") return otherDocument(bytes.toString(), position);
  const bad = (reason: string): SourceItem => ({ type: "bad", position, reason, id: applicationNumberIn(bytes) });
  if (kind === "oversized") return bad(`it is larger than the limit of ${formatBytes(MAX_DOCUMENT_BYTES)}`);
  if (!isUtf8(bytes)) return bad("it is not UTF-8; save it as UTF-8");
  try {
    const root = parseElement(bytes);
    const record = cleanCells(root.name === "us-patent-application" ? dtd4Fields(root) : dtd1Fields(root));
    if (!record.application_number && !record.publication_number)
      return bad("it has no application or publication number");
    return { type: "record", source: "uspto-xml", record, position };
  } catch (error) {
    if (error instanceof PatentlabError) return bad(error.message);
    if (!(error instanceof XmlFault)) throw error;
    return bad(
      `${error.message}, at line ${formatCount(lineAt(bytes, error.offset))} from its root; correct it or download it again`,
    );
  }
}

function otherDocument(head: string, position: Position): SourceItem {
  const root = /<(?:!DOCTYPE\s+)?([A-Za-z][\w:.-]{0,40})/.exec(head)?.[1];
  if (root === undefined || root === "us-patent-application" || root === "patent-application-publication") {
    return { type: "bad", position, reason: "it has no root element; it may be cut short, so download it again" };
  }
  return { type: "skipped", reason: OTHER_KINDS.get(root) ?? `<${root}> document` };
}

/** Names a document that cannot be parsed. */
function applicationNumberIn(bytes: Buffer): string | undefined {
  const head = bytes.toString("latin1", 0, 4096);
  return parseApplicationNumber(
    /<application-(?:reference|number)\b.{0,300}?<doc-number>([^<]*)</s.exec(head)?.[1] ?? "",
  );
}

function lineAt(bytes: Buffer, offset: number): number {
  let line = 1;
  for (let at = bytes.indexOf("\n"); at >= 0 && at < offset; at = bytes.indexOf("\n", at + 1)) line++;
  return line;
}
