// What a claim has said so far, as keys that can be looked up.
import { isFunctionWord, isParticiple, ORDINALS, type Token } from "./terms.js";

/** Words this far apart can still be about one thing. */
const NEAR = 7;
/** These join words that modify the same noun: "first and second (upper) plates". */
const JOINING = /^(?:and|or|and\/or|[,()/–-])$/;

/** For each key, the place in a claim where it is first complete. A stem is a key by itself. */
export type Mentions = Map<string, number>;

export type Knows = (key: string) => boolean;

/** The key for a word that stands before another in one noun phrase. */
export const modifies = (modifier: string, noun: string): string => `${modifier}>${noun}`;
export const near = (a: string, b: string): string => (a < b ? `${a} ${b}` : `${b} ${a}`);
/** The key that a verb shares with its noun where their stems differ: "administering" and "administration". */
export const rootOf = (word: string): string => `~${word.slice(0, 5)}`;

export function mentionsIn(tokens: readonly Token[]): Mentions {
  const mentions: Mentions = new Map();
  const recent: string[] = [];
  let phrase: string[] = [];
  for (const [place, token] of tokens.entries()) {
    const add = (key: string): unknown => mentions.has(key) || mentions.set(key, place);
    const isBreak = isFunctionWord(token);
    // "a first and a second plate"
    const goesOn =
      JOINING.test(token.word) ||
      (ORDINALS.has(tokens[place + 1]?.word ?? "") && ORDINALS.has(tokens[place - 2]?.word ?? ""));
    if (isBreak && !goesOn) phrase = [];
    if (isParticiple(token.word)) add(rootOf(token.word));
    for (const stem of token.stems) {
      add(stem);
      for (const other of recent) add(near(stem, other));
      for (const modifier of phrase) add(modifies(modifier, stem));
      if (recent.push(stem) > NEAR) recent.shift();
      if (!isBreak && phrase.push(stem) > NEAR) phrase.shift();
    }
  }
  return mentions;
}
