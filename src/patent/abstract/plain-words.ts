// Takes the legal wording out of a stretch of a claim, as MPEP 608.01(b) asks of an abstract.

type Rewrite = readonly [RegExp, string];

const REWRITES: readonly Rewrite[] = [
  [/(?<=[a-z]) \(\d{1,4}[a-z′']?(?: ?[,;–-] ?\d{1,4}[a-z′']?){0,9}\)(?<!formula \(\w+\))/gi, ""],
  [/\b(?:the )?(?:said|aforesaid)\b/gi, "the"],
  [/\b(?:the|a) group (?:consisting(?: essentially)? of|comprising)\b:? ?/gi, ""],
  [/\b(?:is|are) comprised of\b/gi, "comprises"],
  [/\bcomprised of\b/gi, "made of"],
  [/\bcomprised\b/gi, "included"],
  [/\bcompris(e|es|ing)\b/gi, "includ$1"],
  [/\bconsisting (?:essentially )?of\b/gi, "made of"],
  [/\b(includ(?:e|es|ing)):? the (?:following )?steps?(?: of\b|(?=:))/gi, "$1"],
  [/[,;]? (?:wherein|characteri[sz]ed in that)\b[:,]?/gi, ", where"],
  [/\bwherein\b/gi, "where"],
  [
    /(?<=ing), (?:by|using|via|with|at) (?:an?|the|one or more|at least one) (?:\w+ )?(?:processors?|computers?|computing \w+),/gi,
    "",
  ],
  [/\bwhereby\b/gi, "so that"],
  [/\bby means of\b/gi, "by"],
  [/(?<=^|[,;:] |\b(?:and|including|includes) )means\b/gi, "a component"],
  [/(?<!\b(?:which|that|this|k)[ -])\bmeans\b/gi, "component"],
  [/ (?=[,;:.](?: |$))/g, ""],
];

export function plainWords(text: string): string {
  const spaced = text.replace(/\s+/g, " ");
  return REWRITES.reduce((result, [from, to]) => result.replace(from, to), spaced).trim();
}

export function countWords(text: string): number {
  return text.match(/\S+/g)?.length ?? 0;
}

/** A cut gives up this many words to end at a pause. Past that it makes do with the end of a phrase. */
const MOST_UNUSED = 10;
const DANGLING =
  /(?:[\s,;:]+(?:and|or|and\/or|an?|the|of|to|in|on|by|for|from|with|is|are|that|which|where|selected|having|including))*[\s,;:]*$/i;

/** The most of `text` that fits in `limit` words and ends outside brackets, at a pause where there is one. */
export function cutAtPause(text: string, limit: number): string {
  const words = text.split(" ", limit + 1);
  let [depth, pause, phrase, outside] = [0, 0, 0, 0];
  for (const [index, word] of words.slice(0, limit).entries()) {
    for (const mark of word) depth = Math.max(0, depth + ("([".includes(mark) ? 1 : ")]".includes(mark) ? -1 : 0));
    if (depth > 0) continue;
    outside = index + 1;
    const next = words[index + 1] ?? "";
    if (/[,;.]$/.test(word) || /^(?:that|which|such|so|when|based)$/.test(next)) pause = outside;
    // After a participle, a preposition belongs to the verb: "coupled to".
    else if (/^(?:in|on|for|with|by|from|at|using|to)$/.test(next) && !/(?:ed|ing|ive|ly)$/.test(word))
      phrase = outside;
  }
  const end =
    [pause, phrase].find((place) => place >= limit - MOST_UNUSED) ?? (Math.max(pause, phrase) || outside || limit);
  const kept = words.slice(0, end).join(" ");
  const tail = Math.max(0, kept.length - 100);
  return kept.slice(0, tail) + kept.slice(tail).replace(DANGLING, "");
}
