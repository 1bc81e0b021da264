// The claims against the description, and the description against itself.
import type { Claim } from "../claims/claim.js";
import type { Fault } from "./finding.js";
import { isParticiple, ORDINALS, phraseAt, type Token, tokenize, wordSet } from "./terms.js";

/** A shorter text is a fragment, from which most terms would be absent. */
const LEAST_WORDS = 150;
const INDEFINITE = wordSet("a an");
const CLAIM_WORDS = wordSet(
  "method system apparatus device process plurality portion step predetermined amount period extent degree overall integer",
);
/** What stands before a number that is no reference numeral. */
const NOT_PARTS =
  wordSet(`fig figs figure figures table tables example examples claim claims step steps day days week weeks month year page paragraph no nos id
  about approximately of to and or at in on by from for with than is are was were be has have least between over under within after before
  only all the a an each every per as up into see number numbers formula compound position positions residue residues embodiment section equation version et al`);
const UNITS =
  /^(?:%|°|percent|[numcμµk]?(?:m|l|g|s|v|w|hz|pa|mol)|wt|min\w*|h|hrs?|hours?|sec\w*|days?|weeks?|months?|years?|degrees?|times|fold|bp|kda|rpm|ppm|bits?|bytes?|cycles|[×x:/–-])$/;
/** A numeral must be this settled on one part before another use of it stands out. */
const SETTLED_USES = 2;

/** Each term that a claim introduces, where the description never uses one of its words in any form. */
function* supportFaults(claims: readonly Claim[], text: string, description: readonly Token[]): Iterable<Fault> {
  const known = new Set(description.flatMap(({ stems }) => [...stems, stems.join("")]));
  for (const { number, body, canceled } of claims) {
    const tokens = canceled ? [] : tokenize(text, body);
    for (const [place, { word }] of tokens.entries()) {
      const phrase = INDEFINITE.has(word) ? phraseAt(tokens, place + 1) : [];
      const isAbsent = (token: Token, index: number): boolean =>
        /^\p{L}{4,}$/u.test(token.word) &&
        !CLAIM_WORDS.has(token.word) &&
        !ORDINALS.has(token.word) &&
        !known.has(token.stems[0]!) &&
        !(index > 0 && (isParticiple(token.word) || token.word.endsWith("s")));
      const absent = phrase.find(isAbsent);
      if (!absent) continue;
      known.add(absent.stems[0]!);
      const message = `The description never uses "${absent.word}". A claim's terms need support there.`;
      yield {
        rule: "term-support",
        severity: "warning",
        claim: number,
        span: { start: absent.start, end: absent.end },
        message,
      };
    }
  }
}

/** Each numeral that follows the names of two parts, neither of which is part of the other's name. */
function* numeralFaults(tokens: readonly Token[]): Iterable<Fault> {
  const uses = new Map<string, Map<string, { first: Token; name: Token; count: number; words: Set<string> }>>();
  for (const [place, numeral] of tokens.entries()) {
    const at = place - (tokens[place - 1]?.word === "(" ? 2 : 1);
    const name = tokens[at];
    if (
      !/^[1-9]\d{1,3}[a-z]?$/.test(numeral.word) ||
      !name ||
      !/^\p{L}{3,}$/u.test(name.word) ||
      NOT_PARTS.has(name.word)
    )
      continue;
    // A part is named with an article not long before: "the inner shaft 12".
    const before = tokens.slice(Math.max(0, at - 4), at);
    const article = before.findLastIndex(({ word }) => /^(?:an?|the|said)$/.test(word));
    const phrase = article < 0 ? [] : phraseAt(tokens, at - before.length + article + 1);
    if (!phrase.includes(name) || /ed$/.test(name.word) || UNITS.test(tokens[place + 1]?.word ?? "")) continue;
    const names = uses.get(numeral.word) ?? uses.set(numeral.word, new Map()).get(numeral.word)!;
    const use = names.get(name.stems[0]!) ?? { first: numeral, name, count: 0, words: new Set() };
    for (const token of phrase.slice(0, phrase.indexOf(name) + 1)) for (const stem of token.stems) use.words.add(stem);
    names.set(name.stems[0]!, { ...use, count: use.count + 1 });
  }
  for (const [numeral, names] of uses) {
    const [usual, ...others] = [...names.values()].sort((a, b) => b.count - a.count);
    // Stems miss some plurals: "lenses", "CPUs".
    const isPluralOf = (many: Token, one: Token): boolean => [`${one.word}s`, `${one.word}es`].includes(many.word);
    const other = others.find(
      ({ name, words }) =>
        !isPluralOf(name, usual!.name) &&
        !isPluralOf(usual!.name, name) &&
        ![...words].some((stem) => usual!.words.has(stem)),
    );
    if (!other || usual!.count < SETTLED_USES) continue;
    const message = `${numeral} stands for "${other.name.word}" here, and for "${usual!.name.word}" elsewhere. One numeral should mean one part.`;
    const severity = other.count >= SETTLED_USES ? "warning" : "note";
    yield {
      rule: "reference-numeral",
      severity,
      claim: null,
      section: "description",
      span: { start: other.name.start, end: other.first.end },
      message,
    };
  }
}

export function* descriptionFaults(claims: readonly Claim[], text: string, description: string): Iterable<Fault> {
  const tokens = tokenize(description, { start: 0, end: description.length });
  if (tokens.length >= LEAST_WORDS) yield* supportFaults(claims, text, tokens);
  yield* numeralFaults(tokens);
}
