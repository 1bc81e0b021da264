// An abstract taken from a description: the start of its summary, which drafters write from the first claim.
import { PatentlabError } from "../../errors.js";
import { splitSentences, wholeSentences } from "./excerpts.js";
import { countWords, plainWords } from "./plain-words.js";

const HEADING =
  /\b(?:BRIEF )?(?:SUMMARY|DISCLOSURE)(?: OF(?: THE)?(?: PRESENT)? [A-Z]+)?\b|^[ \t]*(?:Brief )?Summary(?: of the \w+)?[ \t]*$/m;
const MARKS = /<[SE]OH>|\[\d{4,5}\]|\b(?:[A-Z][A-Z-]+ ){1,8}(?=[A-Z][a-z ])/g;
const FORMULA =
  /\b(?:this summary|not intended to|incorporated (?:herein )?by reference|claims? (?:the )?(?:benefit|priority)|government|FIGS?\.|become (?:more )?apparent|accompanying drawings)/i;
/** An abstract needs no more of the text than this. */
const READ_CHARACTERS = 6000;
const ENOUGH_WORDS = 70;

export function abstractOfProse(text: string): string {
  const heading = HEADING.exec(text);
  const start = heading ? heading.index + heading[0].length : 0;
  let kept = "";
  for (const sentence of splitSentences(text.slice(start, start + READ_CHARACTERS).replace(MARKS, " "))) {
    if (countWords(kept) >= ENOUGH_WORDS) break;
    if (countWords(sentence) > 3 && !FORMULA.test(sentence)) kept += ` ${plainWords(sentence)}`;
  }
  if (kept !== "") return wholeSentences(kept);
  throw new PatentlabError(
    "input",
    "The text has no sentence that could stand in an abstract. Give the claims or a summary.",
  );
}
