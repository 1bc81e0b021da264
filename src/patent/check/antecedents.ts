// Whether each "the X" has an X before it, in its own claim or along the chain of claims that it depends on.
//
// A false alarm costs more than a miss, so any form of a word counts as its antecedent ("comparing" for "the
// comparison"), and what a thing has by its nature needs none ("the surface of the plate").
import type { Claim } from "../claims/claim.js";
import type { Fault, Severity } from "./finding.js";
import { type Knows, type Mentions, mentionsIn, modifies, near, rootOf } from "./mentions.js";
import { DEFINITE, isParticiple, ORDINALS, phraseAt, type Token, tokenize, wordSet } from "./terms.js";

/** After "the", these are idioms, or name a claim's own parts, or what every setting has. */
const FREE =
  wordSet(`group following same other others like step steps improvement features type formula formulae formulas structure structures range order
  presence absence basis case event form art use need latter former foregoing preceding previous above rest remainder balance extent
  purpose number sum total difference proviso condition conditions invention claim claims time equation expression exception
  internet air atmosphere ground earth sun environment body skin blood brain heart eye lung lungs liver kidney head neck bloodstream human world vicinity direction`);
/** What a thing has, or a step yields, by its nature. */
const INHERENT = wordSet(`quantity amplitude gap intensity yield average mean radius probability
  amount amounts level levels concentration ratio rate size length width height depth thickness diameter area volume weight
  mass temperature pressure ph surface surfaces side sides end ends top bottom center centre middle edge edges interior exterior axis position
  positions location shape value values result results product sequence sequences residue residues index genome activity growth content percentage
  duration frequency period course context onset risk likelihood effect effects state status type nature part portion region wild-type terminus
  n-terminus c-terminus atom atoms nitrogen carbon output input cytoplasm nucleus membrane start beginning periphery range majority`);
/** These mark a phrase as new, or as pointing back in a way that needs no match. */
const UNMATCHED =
  wordSet(`same other respective corresponding resulting resultant remaining following next previous preceding subsequent last
  entire whole total overall original final desired current aforementioned aforesaid
  highest lowest largest smallest greatest maximum minimum most least best closest nearest`);
const ABSTRACT_NOUN = /(?:tion|sion|ment|ity|ness|ance|ence|ancy|ency|son|sis|ing|al|ure)s?$/;
/** What follows a term and says which one is meant. */
const DEFINING =
  /^(?:(?:(?:and|or) \S+ )?of|between|at (?:which|positions?)|to be|that|which|(?:in|with|to) which|(?:as )?(?:set forth|shown|depicted|defined|selected from|represented))\b/;

const OPENS_PREDICATE = /^(?:is|are|comprises?|includes?|has|have)\b/;

/** A longer phrase has probably run on past its noun. */
const MOST_WORDS = 4;

interface Use {
  article: Token;
  term: Token[];
  /** The next few words. */
  following: string;
  /** Whether the claim refers to the same term again, as it would to one of its elements. */
  recurs: boolean;
  /** Whether it ends in a proper name or a symbol, which needs no introduction. */
  isName: boolean;
  /** Whether some claim has it after "a". What none has may be a thing of which there is only one: "the visible spectrum". */
  isCounted: boolean;
}

const stemOf = ({ stems }: Token): string => stems.at(-1)!;
const knowsWord = (token: Token, knows: Knows): boolean =>
  knows(stemOf(token)) || (ABSTRACT_NOUN.test(token.word) && knows(rootOf(token.word)));

/** The phrase without a verb, participle or adjective that follows its noun. */
function trimmed(phrase: Token[], next: string, knows: Knows): Token[] {
  for (let end = 1; end < phrase.length; end++) {
    const [before, token] = [phrase[end - 1]!, phrase[end]!];
    const { word } = token;
    const isLast = end === phrase.length - 1;
    if (/^(?:configured|adapted|arranged)$/.test(word)) return phrase.slice(0, end);
    if (
      ORDINALS.has(before.word) ||
      UNMATCHED.has(before.word) ||
      /ed$/.test(before.word) ||
      knows(modifies(stemOf(before), token.stems[0]!))
    )
      continue;
    // "The graph processing module is": the clause's own verb is still to come.
    if (/ing$/.test(word) && !isLast && OPENS_PREDICATE.test(next)) continue;
    const takesObject =
      isLast &&
      /^(?:an?|the|said|at|one|each)$/.test(next) &&
      (/s$/.test(word) || isParticiple(word) || /[^su]s$/.test(before.word));
    if (/^\d/.test(word) || takesObject || (isLast && /ed$/.test(word))) return phrase.slice(0, end);
    const looksLikeVerb =
      /[^sui]s$/.test(word) ||
      isParticiple(word) ||
      (isLast &&
        /(?:able|ible|ive|ific|ly|ty)$/.test(word) &&
        /^(?:to|for|with|of|[,;.])$/.test(next) &&
        !/ity$/.test(word));
    // After a plural, any word may be a verb: "the rotors turn".
    if (knowsWord(before, knows) && (looksLikeVerb || /[^sui]s$/.test(before.word))) return phrase.slice(0, end);
    if (!isLast && /[^sui]s$/.test(word)) return phrase.slice(0, end);
  }
  return phrase;
}

function grade(
  { article, term, following, recurs, isName, isCounted }: Use,
  knows: Knows,
): { severity: Severity; why: string } | undefined {
  const head = term.at(-1)!;
  const modifiers = term.slice(0, -1).filter(({ word }) => !UNMATCHED.has(word));
  const isSubject = OPENS_PREDICATE.test(following);
  const isElement =
    article.word === "said" || isCounted || recurs || isSubject || modifiers.some(({ word }) => ORDINALS.has(word));
  const isDefinedHere = DEFINING.test(following);
  if (
    term[0]!.word === "same" ||
    UNMATCHED.has(head.word) ||
    ORDINALS.has(head.word) ||
    /^(?:\p{L}|[\d.]+)$/u.test(head.word)
  )
    return undefined;
  if (FREE.has(head.word) && (isDefinedHere || (modifiers.length === 0 && article.word === "the"))) return undefined;
  // "The comparing step" is the comparing.
  if (/^steps?$/.test(head.word) && modifiers.some((token) => knowsWord(token, knows))) return undefined;
  if (isDefinedHere && !isElement) return undefined;
  const isCommonplace =
    INHERENT.has(head.word) || ABSTRACT_NOUN.test(head.word) || term.some(({ word }) => UNMATCHED.has(word));
  // Its last word may be a verb after all: "the first and second domains dimerize in".
  const mayEndEarlier =
    term.length > 1 &&
    !recurs &&
    knows(stemOf(term.at(-2)!)) &&
    !knowsWord(head, knows) &&
    !isSubject &&
    /^\p{L}/u.test(following);
  const isLoose =
    isName ||
    (isDefinedHere && isCommonplace && article.word === "the") ||
    term.length > MOST_WORDS ||
    mayEndEarlier ||
    (!isElement && (isCommonplace || term.length > 1 || !/^[,;.]/.test(following)));

  if (!knowsWord(head, knows)) {
    const isSure = article.word === "said" || (term.length === 1 && isSubject);
    return { severity: isLoose ? "note" : isSure ? "error" : "warning", why: "Nothing earlier introduces it" };
  }
  const together = (key: typeof near, { stems }: Token): boolean =>
    stems.some((stem) => head.stems.some((own) => stem === own || knows(key(stem, own))));
  // "Receiving a signal" introduces "the received signal", and "a signal from a sensor" perhaps "the sensor signal".
  const strangers = modifiers.filter(
    (token) => !together(modifies, token) && !(isParticiple(token.word) && knowsWord(token, knows)),
  );
  if (strangers.length === 0 || (ABSTRACT_NOUN.test(head.word) && !knows(stemOf(head)))) return undefined;
  const isFar = strangers.some((token) => ORDINALS.has(token.word) || !together(near, token));
  const why = `No earlier "${head.word}" is called "${strangers.map(({ word }) => word).join(" ")}"`;
  return {
    severity:
      !isLoose && (isFar || recurs) && !strangers.every(({ word }) => /ed$/.test(word) && !isElement)
        ? "warning"
        : "note",
    why,
  };
}

function usesIn(
  claim: Claim,
  text: string,
  tokens: readonly Token[],
  knowsAt: (place: number) => Knows,
  counted: ReadonlySet<string>,
): (Use & { place: number })[] {
  let nextReference = 0;
  const uses = [...tokens.entries()].flatMap(([place, article]) => {
    const phrase = DEFINITE.has(article.word) ? phraseAt(tokens, place + 1) : [];
    while ((claim.references[nextReference]?.span.start ?? article.start) < article.start) nextReference++;
    const citedAt = claim.references[nextReference]?.span.start ?? Number.POSITIVE_INFINITY;
    const isCited = citedAt - (phrase.at(-1)?.end ?? 0) < 25;
    if (phrase.length === 0 || isCited || (place === 0 && !claim.independent)) return [];
    const term = trimmed(phrase, tokens[tokens.indexOf(phrase.at(-1)!, place) + 1]?.word ?? "", knowsAt(place));
    const after = tokens.indexOf(term.at(-1)!, place) + 1;
    return {
      place,
      article,
      term,
      following: tokens
        .slice(after, after + 3)
        .map(({ word }) => word)
        .join(" "),
      isName:
        term.length > 1 &&
        (/\p{Lu}/u.test(text.slice(term.at(-1)!.start, term.at(-1)!.end)) || term.some(({ word }) => /\d/.test(word))),
      key: term.map(stemOf).join(" "),
    };
  });
  const lastBare = new Map(
    uses.filter(({ following }) => !/^of\b/.test(following)).map(({ key, place }) => [key, place]),
  );
  return uses.map((use) => ({
    ...use,
    isCounted: counted.has(use.key),
    recurs: (lastBare.get(use.key) ?? 0) > use.place,
  }));
}

/** The stems of each phrase that follows "a" in any claim. */
function countedTerms(text: string): Set<string> {
  const tokens = tokenize(text, { start: 0, end: text.length });
  const phrases = tokens.flatMap(({ word }, place) => (/^an?$/.test(word) ? [phraseAt(tokens, place + 1)] : []));
  return new Set(phrases.flatMap((phrase) => [phrase, phrase.slice(0, -1)].map((own) => own.map(stemOf).join(" "))));
}

/** Whether a use is sound once its last word is read as a verb: "the second resonator receives the signal". */
function endsInVerb(use: Use, knows: Knows): boolean {
  const { term, following } = use;
  const mayBeVerb =
    /^(?:an?|the|said|each) /.test(following) || (/[^sui]s$/.test(term.at(-1)!.word) && /^\p{L}/u.test(following));
  return (
    term.length > 2 &&
    mayBeVerb &&
    !OPENS_PREDICATE.test(following) &&
    !grade({ ...use, term: term.slice(0, -1) }, knows)
  );
}

export function* antecedentFaults(claims: readonly Claim[], text: string): Iterable<Fault> {
  /** For each claim whose chain is whole, the mentions of all the claims above it, and last its own. */
  const chains = new Map<number, Mentions[]>();
  const counted = countedTerms(text);
  for (const claim of claims) {
    const parents = claim.dependsOn.map((number) => chains.get(number));
    // Under a broken dependency nobody can know what was introduced, and that fault has been reported.
    if (claim.canceled || (!claim.independent && (parents.length === 0 || parents.includes(undefined)))) continue;
    const tokens = tokenize(text, { start: claim.body.start, end: claim.trailing?.start ?? claim.body.end });
    const own = mentionsIn(tokens);
    const merged = new Set<Mentions>();
    for (const chain of parents.toReversed())
      if (!merged.has(chain!.at(-1)!)) for (const mentions of chain!) merged.add(mentions);
    const above = [...merged];
    chains.set(claim.number, [...above, own]);
    const inherited = new Map<string, boolean>();
    const knowsAt =
      (place: number): Knows =>
      (key) => {
        if ((own.get(key) ?? place) < place) return true;
        if (!inherited.has(key))
          inherited.set(
            key,
            above.some((mentions) => mentions.has(key)),
          );
        return inherited.get(key)!;
      };

    for (const use of usesIn(claim, text, tokens, knowsAt, counted)) {
      const fault = grade(use, knowsAt(use.place));
      if (!fault || endsInVerb(use, knowsAt(use.place))) continue;
      const span = { start: use.article.start, end: use.term.at(-1)!.end };
      const where = claim.independent ? "in this claim" : "in this claim or those that it depends on";
      const message = `"${text.slice(span.start, span.end)}" may lack antecedent basis. ${fault.why} ${where}.`;
      yield { rule: "antecedent-basis", severity: fault.severity, claim: claim.number, span, message };
    }
  }
}
