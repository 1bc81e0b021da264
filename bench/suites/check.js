// Faults seeded into the real claims of full-text.jsonl.gz, one in each record, and how many `check` finds.
// CHECK_SAMPLE=SEED also prints 100 random errors and warnings on the untouched records, to be read.
import { findFaults } from "../../dist/patent/check/check.js";
import { parseClaims } from "../../dist/patent/claims/parse-claims.js";
import { Random } from "../../dist/random.js";
import { percent, readRecords, report } from "../harness.js";

const findingsOf = (claims, { abstract = "", full_description: description = "" } = {}) =>
  findFaults(parseClaims(claims), { claims, abstract, description }).filter(({ severity }) => severity !== "note");

const splice = (text, start, end, inserted) => text.slice(0, start) + inserted + text.slice(end);

/** Terms that claim 1 introduces once, as "a X", and then uses as "the X" where nothing else could end the term. */
function introducedTerms(text) {
  const first = /^1\. (?!\(cancel).*?(?=\n2\. )/is.exec(text)?.[0] ?? "";
  const uses = first.matchAll(
    /\b(?:the|said) ((?:[a-z-]{3,} ){0,2}?[a-z]{3,})(?=[,;.]| (?:is|comprises|includes|has)\b)/g,
  );
  return [...new Set(Array.from(uses, ([, term]) => term))].flatMap((term) => {
    const [before, ...rest] = first.toLowerCase().split(term);
    const article = /\ban? $/.exec(before);
    const isWhole = /^(?:[,;:]| (?:of|and|that|which|having|comprising|for|to|in|on|with|from|configured)\b)/.test(
      rest[0],
    );
    const isOnlyOne = rest.slice(0, -1).every((gap) => /\b(?:the|said) $/.test(gap));
    return article && isWhole && isOnlyOne ? { term, start: article.index, end: before.length + term.length } : [];
  });
}

const SEEDS = {
  // The introduction names something else, so the later "the X" has nothing to point to.
  "an antecedent that is removed"(text, random) {
    const terms = introducedTerms(text);
    const own = terms.length > 0 && random.pick(terms);
    return (
      own && {
        text: splice(text, own.start, own.end, "an item"),
        rule: "antecedent-basis",
        claim: 1,
        word: own.term.split(" ").at(-1),
      }
    );
  },
  'an antecedent whose "a" becomes "the"'(text, random) {
    const terms = introducedTerms(text);
    const own = terms.length > 0 && random.pick(terms);
    return (
      own && {
        text: splice(text, own.start, own.end, `the ${own.term}`),
        rule: "antecedent-basis",
        claim: 1,
        word: own.term.split(" ").at(-1),
      }
    );
  },
  "a broken dependency"(text, random) {
    const lines = [...text.matchAll(/^(\d+)\. The [^\n]{1,80}? claim (\d+)\b(?=,? [a-z]{4})/gm)];
    if (lines.length === 0) return undefined;
    const { 0: line, 1: number, 2: parent, index } = random.pick(lines);
    const wrong = random.pick([number, Number(number) + 1, 999]);
    return {
      text: splice(text, index + line.length - parent.length, index + line.length, wrong),
      rule: "claim-dependency",
      claim: Number(number),
      word: `${wrong}`,
    };
  },
};

export default () => {
  const records = readRecords("full-text.jsonl.gz").filter(({ claims }) => claims);
  for (const [name, seed] of Object.entries(SEEDS)) {
    const random = new Random(1, name);
    const faults = records.flatMap(({ claims }) => seed(claims, random) || []);
    const missed = faults.filter(
      ({ text, rule, claim, word }) =>
        !findingsOf(text).some((one) => one.rule === rule && one.claim === claim && one.text.includes(word)),
    );
    const [share, target] = [1 - missed.length / faults.length, name.includes("dependency") ? 1 : 0.9];
    report(name, `${percent(share)}% of ${faults.length} found`, `${100 * target}%`, share >= target);
    if (process.env.CHECK_MISSES)
      for (const { text, word } of missed.slice(0, 40))
        console.log(
          `    ${word}: ${text
            .match(new RegExp(`.{0,32}${word}.{0,18}`, "gi"))
            .slice(0, 3)
            .join(" | ")}`,
        );
  }

  const all = records.flatMap((record) => findingsOf(record.claims, record).map((finding) => ({ record, ...finding })));
  const rules = [...new Set(all.map(({ rule }) => rule))].map(
    (rule) => `${rule} ${all.filter((one) => one.rule === rule).length}`,
  );
  console.log(`  errors and warnings in ${records.length} untouched records: ${rules.join(", ")}`);
  if (!process.env.CHECK_SAMPLE) return;
  for (const [index, finding] of new Random(Number(process.env.CHECK_SAMPLE)).shuffle(all).slice(0, 100).entries()) {
    const { record, rule, claim, section, span, text, message } = finding;
    const source = section === "description" ? record.full_description : record[section];
    const context = `${source.slice(Math.max(0, span.start - 60), span.start)}»${text.slice(0, 70)}«${source.slice(span.end, span.end + 35)}`;
    console.log(
      `${index + 1}. ${record.publication_number} ${rule} ${claim ?? ""}: ${context.replace(/\s+/g, " ")}\n    ${message}`,
    );
  }
};
