// A weekly file is thousands of whole XML documents, one after another. They are told apart before any is parsed, so
// that a broken one cannot swallow the next.

export const MAX_DOCUMENT_BYTES = 128e6;

/** How much of a document's start is kept when the rest is not wanted, to say what it is. */
const HEAD_BYTES = 4096;

/** What may open a document, in the order in which one document has them. */
const OPENING = /^<(?:(\?xml\s)|(!DOCTYPE\s)|(?:us-patent-application|patent-application-publication)[\s>])/;
const ROOT = 3;
const LONGEST_OPENING = "<patent-application-publication>".length;
/** A part of each opening that starts with a rare byte, which makes it quick to find, and how far in that part is. */
const CLUES = [
  ["?xml", 1],
  ["!DOCTYPE", 1],
  ["-patent-application", 3],
  ["-application-publication", 7],
] as const;

function openings(bytes: Buffer): { start: number; end: number; stage: number }[] {
  const found = [];
  for (const [clue, offset] of CLUES) {
    for (let at = bytes.indexOf(clue, offset); at >= 0; at = bytes.indexOf(clue, at + 1)) {
      const start = at - offset;
      const match = OPENING.exec(bytes.toString("latin1", start, start + LONGEST_OPENING));
      if (match) found.push({ start, end: start + match[0].length, stage: match[1] ? 1 : match[2] ? 2 : ROOT });
    }
  }
  return found.sort((a, b) => a.start - b.start);
}

export interface RawDocument {
  /** An application from its root element on, without the declaration and DOCTYPE. Else just the document's start. */
  bytes: Buffer;
  kind: "application" | "oversized" | "other";
}

export class DocumentSplitter {
  #parts: Buffer[] = [];
  #size = 0;
  #stage = 0;
  /** The end of the last chunk, which may be the start of an opening. */
  #held: Buffer = Buffer.alloc(0);

  /** Takes the next bytes, and returns the documents that they complete. */
  push(chunk: Buffer): RawDocument[] {
    const bytes = Buffer.concat([this.#held, chunk]);
    const documents: RawDocument[] = [];
    let taken = 0;
    let searched = Math.max(0, bytes.length - LONGEST_OPENING);
    for (const { start, end, stage } of openings(bytes)) {
      this.#keep(bytes.subarray(taken, start));
      taken = start;
      searched = Math.max(searched, end);
      if (stage <= this.#stage || (this.#stage === 0 && stage !== ROOT)) documents.push(...this.#take());
      else if (stage === ROOT) this.#take();
      this.#stage = stage;
    }
    this.#keep(bytes.subarray(taken, searched));
    this.#held = bytes.subarray(searched);
    return documents;
  }

  end(): RawDocument[] {
    this.#keep(this.#held);
    return this.#take();
  }

  #keep(bytes: Buffer): void {
    if (this.#size < (this.#stage === ROOT ? MAX_DOCUMENT_BYTES : HEAD_BYTES)) this.#parts.push(bytes);
    this.#size += bytes.length;
  }

  #take(): RawDocument[] {
    const kind = this.#stage !== ROOT ? "other" : this.#size > MAX_DOCUMENT_BYTES ? "oversized" : "application";
    const bytes = Buffer.concat(this.#parts, kind === "application" ? this.#size : Math.min(this.#size, HEAD_BYTES));
    this.#parts = [];
    this.#size = 0;
    return kind === "other" && bytes.toString().trim() === "" ? [] : [{ bytes, kind }];
  }
}
