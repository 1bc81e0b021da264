// Finds where claims begin. On one line, "a pH of 2. The" looks much like the start of claim 2, and real claims skip
// and repeat numbers, so no number can be judged alone. Each is scored on the words around it, and the chain with the
// best total wins, paying a price wherever it does not count up by one in the same style (a Viterbi search).
import type { ClaimStatus, Span } from "./claim.js";
import { after, endOf, isAt, matchAt, pattern, trimSpace } from "./scan.js";

/** The start of a claim. */
export interface Marker {
  number: number;
  lastNumber: number;
  start: number;
  numberSpan: Span | null;
  status: ClaimStatus | null;
  bodyStart: number;
}

interface Candidate extends Marker {
  /** The punctuation after the number, if any. */
  style: string;
  score: number;
}

const SCORE = {
  anyNumber: -0.5,
  opensText: 8,
  opensLine: 3,
  afterSentence: 4,
  afterListItem: -1.5,
  afterNumberWord: -6,
  inInnerList: -5,
  unpunctuated: -3,
  beforeStatus: 12,
  beforeArticle: 3,
  beforeReference: 5,
  beforeLowerCase: -3,
  brokenSequence: -4,
};

const HEADING = pattern(
  "iy",
  /\s*(?:(?:the\s+)?(?:patent\s+)?claims(?:\s+are)?\b[\s:.]*)?/,
  /(?:(?:what\s+(?:is\s+claimed|(?:i|we)\s+claim)(?:\s+is)?|(?:i|we|i\/we)\s+claim|it\s+is\s+claimed)\b[\s:.,]*)?/,
);
const RANGE = /(\d{1,4})(?:\.?\s{0,3}(?:[-‐‑–—−~]{1,2}|to|through|thru)\s{0,3}(\d{1,4}))?(?!\d)/;
/** A number that starts a word. It opens with the digit, which lets the search skip quickly over prose. */
const NUMBER_START = /\d(?<=(?:^|[\s([)]|[^\d\s]\.)\d)(?!\d{0,3},?\s(?:where|further))/g;
const NUMBER = pattern("y", RANGE, /(\s?[.:)\]]\.?|\s?[-–—](?=\s))?(\s*)/);
const STATUS = pattern(
  "iy",
  /(?:(?<=\.)\w\s)?[([]\s?(cancell?(?:ed)?|deleted|withdrawn|original|new|not\sentered|previously|(?:\w+[\s-])?amended)/,
  /(?:[\s,/–—-]{1,3}(?:currently|previously|amended|presented|added|and|claims?|without|prejudice|herein)){0,3}/,
  /\.?\s?[)\]][.:]?\s*|(?:(?:are|is|ha(?:ve|s)\sbeen)\s)?(cancell?ed|deleted)(?:\.\s*|\s*$|\s+(?=\d|claim))/,
);
const LIST_JOINT = /(?:,\s?(?:and\s)?|and\s|&\s?)(?=\d)/y;
const REST_OF_LIST = pattern("y", `(?:\\s?${LIST_JOINT.source}${RANGE.source}){1,20}`, /[.:]?\s*/);

const CLAIM_LABEL = /(?<=\b(claims?[^\S\n]))/iy;
const SENTENCE_END = /(?<=\.["”')\]]?)/y;
const LIST_ITEM_END = /(?<=[;,]|\b(?:and|or))/y;
const NUMBER_WORD = after(
  /[=<>≤≥≦≧±×]|\bnos?[.:]|\b(?:figs?|eq|approx|claims?)\./,
  /\b(?:of|to|is|be|at|about|than|least|most|ph|claims?|figure|formula|table|step|example|equation|position)/,
);
const ARTICLE = /(?:an?|the)\s/iy;
const CAPITAL_ARTICLE = /(?:An?|The|THE)\s/y;
const LOWER_CASE = /[a-z]/y;
const OPENING_REFERENCE = /[^.;:]{0,160}?\bclaims?\b/iy;
const OPENING = /[\p{L}([“"]|(?<=\s)(?!\d{1,4}(?:\s?[.:)]\s|\.?\s?(?:[-–—]|to)\s?\d))\S/uy;

function statusOf(match: RegExpExecArray): ClaimStatus {
  const word = (match[1] ?? match[2]!).toLowerCase();
  if (/^(?:cancel|deleted)/.test(word)) return "canceled";
  if (word === "withdrawn" || word === "original" || word === "new") return word;
  if (word.startsWith("not")) return "not entered";
  return word.startsWith("previously") ? "previously presented" : "currently amended";
}

function scoreOfOpening(text: string, position: number): number {
  return (
    (isAt(ARTICLE, text, position) ? SCORE.beforeArticle : 0) +
    (isAt(LOWER_CASE, text, position) ? SCORE.beforeLowerCase : 0) +
    (isAt(OPENING_REFERENCE, text, position) ? SCORE.beforeReference : 0)
  );
}

function scoreOfEnding(text: string, position: number): number {
  if (isAt(NUMBER_WORD, text, position)) return SCORE.afterNumberWord;
  if (isAt(SENTENCE_END, text, position)) return SCORE.afterSentence;
  return isAt(LIST_ITEM_END, text, position) ? SCORE.afterListItem : 0;
}

/** Judges one match of NUMBER by its surroundings. The claims begin at `from`. */
function candidateAt(text: string, match: RegExpExecArray, from: number, previous?: Candidate): Candidate | undefined {
  const [, first, last, punctuation = "", space = ""] = match;
  const end = endOf(match);
  // In "1-3, 5 and 7. (canceled)" every item takes the status at the end.
  const rest = punctuation ? null : matchAt(REST_OF_LIST, text, end);
  const status = matchAt(STATUS, text, rest ? endOf(rest) : end);
  if (!status && (last || !isAt(punctuation ? OPENING : CAPITAL_ARTICLE, text, end))) return undefined;
  if (Number(first) === 0 || Number(last) < Number(first)) return undefined;

  let start = match.index;
  if (start > from && "([".includes(text[start - 1]!)) {
    if (!/[)\]]/.test(punctuation)) return undefined;
    start--;
  }
  const label = start > from ? matchAt(CLAIM_LABEL, text, start)?.[1] : undefined;
  start -= label?.length ?? 0;

  const before = start <= from ? start : trimSpace(text, from, start).end;
  const opensLine = text.slice(before, start).includes("\n");
  const opensBody = previous?.bodyStart === start;
  if (opensBody && !punctuation && !status && previous.score > SCORE.afterSentence) return undefined;
  const afterStatus = opensBody && previous.status !== null;
  const ending = start <= from ? SCORE.opensText : afterStatus ? SCORE.afterSentence : scoreOfEnding(text, before);
  if ((label || rest) && ending <= 0 && !(opensLine && ending === 0)) return undefined;

  const opening = status ? SCORE.beforeStatus : scoreOfOpening(text, end) + (punctuation ? 0 : SCORE.unpunctuated);
  return {
    number: Number(first),
    lastNumber: Number(last ?? first),
    start,
    numberSpan: { start, end: end - space.length },
    status: status && statusOf(status),
    bodyStart: rest ? endOf(matchAt(LIST_JOINT, text, end) ?? match) : endOf(status ?? match),
    style: punctuation.trim().charAt(0),
    score: SCORE.anyNumber + ending + opening + (opensLine ? SCORE.opensLine : 0),
  };
}

function findCandidates(text: string, from: number): Candidate[] {
  const candidates: Candidate[] = [];
  let innerList: Candidate | undefined;
  for (let position = from; isAt(NUMBER_START, text, position); ) {
    position = NUMBER_START.lastIndex;
    const match = matchAt(NUMBER, text, position - 1);
    if (!match) continue;
    position = endOf(match);
    const candidate = candidateAt(text, match, from, candidates.at(-1));
    if (!candidate) continue;
    // A second "1." that follows no full stop opens a list of steps within a claim.
    const opensList =
      candidate.number === 1 &&
      candidates.length > 0 &&
      !isAt(SENTENCE_END, text, trimSpace(text, from, candidate.start).end);
    const continuesList = innerList?.style === candidate.style && innerList.number + 1 === candidate.number;
    if (opensList || continuesList) {
      candidate.score += SCORE.inInnerList;
      innerList = candidate;
    } else if (candidate.score > SCORE.afterSentence) innerList = undefined;
    candidates.push(candidate);
  }
  return candidates;
}

interface Chain {
  total: number;
  last?: Candidate;
  rest?: Chain;
}

function bestChain(candidates: readonly Candidate[]): Marker[] {
  const empty: Chain = { total: 0 };
  const awaiting = new Map<string, Chain>();
  let best = empty;
  for (const candidate of candidates) {
    const inSequence = candidate.number === 1 ? empty : awaiting.get(candidate.number + candidate.style);
    const afterBreak = best.total + SCORE.brokenSequence;
    const chain: Chain =
      inSequence && inSequence.total >= afterBreak
        ? { total: inSequence.total + candidate.score, last: candidate, rest: inSequence }
        : { total: afterBreak + candidate.score, last: candidate, rest: best };
    const next = candidate.lastNumber + 1 + candidate.style;
    if (chain.total > (awaiting.get(next)?.total ?? Number.NEGATIVE_INFINITY)) awaiting.set(next, chain);
    if (chain.total > best.total) best = chain;
  }
  const markers: Marker[] = [];
  for (let chain = best; chain.last; chain = chain.rest!) markers.push(chain.last);
  return markers.reverse();
}

const UNNUMBERED_CLAIM = /(?:an?|the|in)\s[^.]{0,1000}?\b(?:compris|consist|includ|having|wherein|characteri[sz]ed)/iy;
const UNNUMBERED_BREAK = /\.[^\S\n]*\n\s*(?=\p{Lu})|\.\s+(?=(?:An?|The)\s)/gu;

function unnumbered(start: number, number: number): Marker {
  return { number, lastNumber: number, start, numberSpan: null, status: null, bodyStart: start };
}

/** The start of every claim, in order. Claims whose numbers were lost are numbered by their place. */
export function findMarkers(text: string): Marker[] {
  const from = endOf(matchAt(HEADING, text, 0)!);
  const markers = bestChain(findCandidates(text, from));
  if (!isAt(UNNUMBERED_CLAIM, text, from)) return markers;
  if (markers.length > 0) return markers[0]!.number === 2 ? [unnumbered(from, 1), ...markers] : markers;
  const starts = [from, ...Array.from(text.slice(from).matchAll(UNNUMBERED_BREAK), (match) => from + endOf(match))];
  return starts.map((start, index) => unnumbered(start, index + 1));
}
