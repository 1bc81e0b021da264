// Porter's stemmer (1980) with the departures that NLTK makes by default, because rouge-score stems with that.
// The stemmers on npm follow Porter's own version, and give other ROUGE scores.

type Rules = Readonly<Record<string, string>>;

const IRREGULAR: ReadonlyMap<string, string> = new Map([
  ...["sky", "news", "inning", "outing", "canning", "howe", "proceed", "exceed", "succeed"].map(
    (word) => [word, word] as const,
  ),
  ...Object.entries({ skies: "sky", dying: "die", lying: "lie", tying: "tie" }),
  ...Object.entries({ innings: "inning", outings: "outing", cannings: "canning" }),
]);

// In each table only the first suffix that fits is tried, so a suffix stands before any shorter one that ends it.
const PLURALS: Rules = { sses: "ss", ies: "i", ss: "ss", s: "" };
const DOUBLE_SUFFIXES: Rules = {
  ...{ ational: "ate", tional: "tion", enci: "ence", anci: "ance", izer: "ize", bli: "ble", entli: "ent" },
  ...{ eli: "e", ousli: "ous", ization: "ize", ation: "ate", ator: "ate", alism: "al", iveness: "ive" },
  ...{ fulness: "ful", ousness: "ous", aliti: "al", iviti: "ive", biliti: "ble", fulli: "ful" },
};
const DERIVATIONS: Rules = { icate: "ic", ative: "", alize: "al", iciti: "ic", ical: "ic", ful: "", ness: "" };
const LAST_SUFFIX = /(al|[ae]nce|er|ic|[ai]ble|ant|e?ment|ent|(?<=[st])ion|ou|ism|ate|iti|ous|ive|ize)$/;

/** `v` for each vowel and `c` for each consonant. A `y` is a vowel after a consonant. */
function shapeOf(word: string): string {
  let [shape, last] = ["", "v"];
  for (const letter of word) {
    last = "aeiou".includes(letter) || (letter === "y" && last === "c") ? "v" : "c";
    shape += last;
  }
  return shape;
}

const measure = (stem: string): number => shapeOf(stem).split("vc").length - 1;

function endsInShortSyllable(stem: string): boolean {
  const shape = shapeOf(stem);
  return shape === "vc" || (shape.endsWith("cvc") && !/[wxy]$/.test(stem));
}

function rewrite(word: string, rules: Rules, leastMeasure: number): string {
  const suffix = Object.keys(rules).find((ending) => word.endsWith(ending));
  if (suffix === undefined) return word;
  const stem = word.slice(0, -suffix.length);
  return measure(stem) >= leastMeasure ? stem + rules[suffix] : word;
}

function dropParticiple(word: string): string {
  if (word.endsWith("ied")) return word.slice(0, word.length === 4 ? -1 : -2);
  if (word.endsWith("eed")) return rewrite(word, { eed: "ee" }, 1);
  const stem = word.replace(/(ed|ing)$/, "");
  if (stem === word || !shapeOf(stem).includes("v")) return word;
  if (/(at|bl|iz)$/.test(stem)) return `${stem}e`;
  if (stem.at(-1) === stem.at(-2) && shapeOf(stem).endsWith("c")) return /[lsz]$/.test(stem) ? stem : stem.slice(0, -1);
  return measure(stem) === 1 && endsInShortSyllable(stem) ? `${stem}e` : stem;
}

function dropInflection(word: string): string {
  const stem = /^.ies$/.test(word) ? word.slice(0, -1) : dropParticiple(rewrite(word, PLURALS, 0));
  return stem.length > 2 && stem.endsWith("y") && shapeOf(stem).at(-2) === "c" ? `${stem.slice(0, -1)}i` : stem;
}

function dropDerivation(word: string): string {
  const adjective = rewrite(word, { alli: "al" }, 1);
  const single = adjective.endsWith("logi")
    ? rewrite(adjective, { ogi: "og" }, 1)
    : rewrite(adjective, DOUBLE_SUFFIXES, 1);
  const simple = rewrite(single, DERIVATIONS, 1);
  const bare = simple.replace(LAST_SUFFIX, "");
  return measure(bare) > 1 ? bare : simple;
}

function tidyEnding(word: string): string {
  const bare = word.replace(/e$/, "");
  const stem = measure(bare) > (endsInShortSyllable(bare) ? 1 : 0) ? bare : word;
  return stem.endsWith("ll") && measure(stem) > 1 ? stem.slice(0, -1) : stem;
}

/** The stem of a lower-case word of three letters or more. */
export function porterStem(word: string): string {
  return IRREGULAR.get(word) ?? tidyEnding(dropDerivation(dropInflection(word)));
}
