// The parsers of users' text that are our own, each with the pieces that steer it. They run from dist/.

import { measureClaims } from "../../dist/features/claim-measures.js";
import { draftAbstract } from "../../dist/patent/abstract/draft-abstract.js";
import { abstractOfProse } from "../../dist/patent/abstract/from-prose.js";
import { findFaults } from "../../dist/patent/check/check.js";
import { parseClaims } from "../../dist/patent/claims/parse-claims.js";
import { parseClassCode } from "../../dist/patent/classes.js";
import { parseDate } from "../../dist/patent/dates.js";
import { splitDraft } from "../../dist/patent/draft.js";
import { parseExaminerName } from "../../dist/patent/examiners.js";
import { idCandidates } from "../../dist/patent/numbers.js";
import { passageFinder } from "../../dist/search/passage.js";
import { cleanRecord } from "../../dist/sources/clean-record.js";
import { readMarkdown } from "../../dist/sources/drafts/read-markdown.js";
import { parseList } from "../../dist/sources/python-literal.js";
import { readDocuments } from "../../dist/sources/xml/read-document.js";
import { DocumentSplitter } from "../../dist/sources/xml/split-documents.js";

const MARKS = [
  " ",
  "\n",
  "\t",
  "\r",
  "\u00a0",
  ".",
  ",",
  ";",
  ":",
  "-",
  "(",
  ")",
  "[",
  "]",
  "/",
  "'",
  '"',
  "1",
  "0",
  "a",
  "A",
  "é",
  "\ud83d",
];
const WORDS = (text) => text.split("|");
const CLAIM_WORDS = WORDS(
  "1. |2. |3-5. (canceled) |A pump |the rotor |said |a first |of claim 1|claims 1 to |or |and |any one of |comprising |consisting of |wherein |means for |about 5|such as |rotor 10 |one or more |, |; |. |(a) |according to ",
);
const DRAFT_WORDS = WORDS(
  "CLAIMS\n|What is claimed is:|ABSTRACT\n|BACKGROUND OF THE INVENTION\n|[0001] |Claim 1: |# |**|_|`|> |![|](|<b>|<!--|\\|===\n|\n\n|Page 1 of 2\n",
);
const NUMBER_WORDS = WORDS(
  "US|us |14/123,456|2011|A1|RE|PCT/|.json|G06F|17/30|.0|Jan|T00:00|;;|<SOH>|<EOH>|None|['|', '|{|}|\\|Patented Case",
);
const XML_WORDS = WORDS(
  '<?xml version="1.0"?>|<!DOCTYPE a [|]>|<us-patent-application>|</us-patent-application>|<p>|</p>|<p |<p/>|a="|<![CDATA[|]]>|<!--|-->|<?a |?>|&amp;|&|&#x|<heading>|</heading>|<claim num="1">|<sup>1</sup>|<math><mi>|<row><entry>|<|>',
);

const CLAIM = "1. A pump comprising a rotor";
const XML = ["<us-patent-application><description>", "</description></us-patent-application>"];
const FIELDS = [
  "application_number",
  "patent_number",
  "filing_date",
  "ipcr_labels",
  "inventor_list",
  "appl_status_desc",
  "examiner_full_name",
  "summary",
  "title",
];

function readXml(text) {
  const splitter = new DocumentSplitter();
  const bytes = Buffer.from(text);
  const chunks = Array.from({ length: Math.ceil(bytes.length / 4093) }, (_, i) =>
    bytes.subarray(4093 * i, 4093 * (i + 1)),
  );
  return readDocuments({
    documents: [...chunks.flatMap((chunk) => splitter.push(chunk)), ...splitter.end()],
    before: 0,
  });
}

const check = (texts) => findFaults(parseClaims(texts.claims), { abstract: "", description: "", ...texts });

/** `frame` is a start and an end that lead the parser to its deeper parts. */
export const PARSERS = Object.entries({
  claims: {
    parse: (claims) => [check({ claims }), measureClaims(claims)],
    words: CLAIM_WORDS,
    frame: [`${CLAIM}.\n2. The pump `, "!"],
  },
  "an abstract from claims": { parse: draftAbstract, words: CLAIM_WORDS, frame: [CLAIM, "!"] },
  "a description": {
    parse: (text) => [check({ claims: CLAIM, abstract: text, description: text }), abstractOfProse(text)],
    words: [...CLAIM_WORDS, ...DRAFT_WORDS.slice(0, 5)],
  },
  drafts: { parse: (text) => splitDraft("draft", text), words: [...CLAIM_WORDS.slice(0, 5), ...DRAFT_WORDS] },
  passages: {
    parse: (text) => passageFinder(new Map([["rotor", 1]]), ["claims"])([`rotor${text}rotor`]),
    words: CLAIM_WORDS,
  },
  markdown: { parse: readMarkdown, words: DRAFT_WORDS },
  numbers: {
    parse: (text) =>
      [idCandidates, parseClassCode, parseDate, parseExaminerName, parseList].map((parse) => parse(text)),
    words: NUMBER_WORDS,
  },
  ...Object.fromEntries(
    FIELDS.map((field) => [
      `a record's ${field}`,
      { parse: (text) => cleanRecord({ [field]: text }), words: NUMBER_WORDS },
    ]),
  ),
  xml: { parse: readXml, words: XML_WORDS, frame: XML },
}).map(([name, { parse, words, frame = ["a", "!"] }]) => ({ name, parse, pieces: [...MARKS, ...words], frame }));

/** A parser may refuse its input, but only with one of our own errors. */
export function attempt(parse, text) {
  try {
    parse(text);
  } catch (error) {
    if (error.name !== "PatentlabError") throw error;
  }
}
