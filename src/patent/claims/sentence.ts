// A claim is one sentence (MPEP 608.01(m)), but full stops also end abbreviations and the labels of steps.
import { after, endOf, isAt, matchAt } from "./scan.js";

const FULL_STOP = /\.["”]?\s+(?=\S)/g;
const NOTE = /[([*]{0,2}(?:notes?\b|n\.?b\b|comments?\b|remarks?\b|todo\b|see\s|cf\.)/iy;
const NEW_SENTENCE = /[([]?(?![IVX]+\b)[A-Z][a-z]*[\s,:]|[([](?![ivx]+\b)[a-z]{3,}[\s)\]]|[A-Z]{5,}\b/y;
const ABBREVIATION = after(
  /(?:^|[\s.(°])(?:[a-z]|[ivx]{2,4})|\.\s?/,
  /[:;,]\s{1,9}(?:and\s|or\s)?\d\d?/,
  /\b(?:figs?|nos?|nr|seq|id|eq|ex|pat|ser|acc|etc|cf|vs|al|st|dr|inc|co|corp|ltd|sp|spp|ssp|subsp|var|cv)/,
  /\b(?:wt|vol|mol|approx|ca|deg|min|max|sec|hrs?|conc|temp)/,
);

/** Where the first sentence of a claim's body ends, after its full stop. */
export function endOfSentence(body: string): number {
  for (let stop = matchAt(FULL_STOP, body, 0); stop; stop = matchAt(FULL_STOP, body, endOf(stop))) {
    const next = endOf(stop);
    if (isAt(NOTE, body, next) || (isAt(NEW_SENTENCE, body, next) && !isAt(ABBREVIATION, body, stop.index))) {
      return stop.index + stop[0].trimEnd().length;
    }
  }
  return body.length;
}
