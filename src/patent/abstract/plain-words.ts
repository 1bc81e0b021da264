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
  [/,? (?:wherein|characteri[sz]ed in that)\b[:,]?/gi, ", where"],
  [/\bwherein\b/gi, "where"],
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

const DANGLING =
  /(?:[\s,;:]+(?:and|or|and\/or|an?|the|of|to|in|on|by|for|from|with|is|are|that|which|where|selected|having|including))*[\s,;:]*$/i;

/** The most of `text` that fits in `limit` words and ends outside brackets, at a pause where there is one. */
export function cutAtPause(text: string, limit: number): string {
  const words = text.split(" ", limit);
  let [depth, pause, outside] = [0, 0, 0];
  for (const [index, word] of words.entries()) {
    for (const mark of word) depth = Math.max(0, depth + ("([".includes(mark) ? 1 : ")]".includes(mark) ? -1 : 0));
    if (depth > 0) continue;
    outside = index + 1;
    if (/[,;]$/.test(word) || /^(?:that|which|and|such|so|when|based)$/.test(words[index + 1] ?? "")) pause = outside;
  }
  const kept = words.slice(0, pause > limit / 2 ? pause : outside || limit).join(" ");
  const tail = Math.max(0, kept.length - 100);
  return kept.slice(0, tail) + kept.slice(tail).replace(DANGLING, "");
}
