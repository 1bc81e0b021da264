import fc from "fast-check";
import { expect, test } from "vitest";
import { draftAbstract } from "./draft-abstract.js";
import { wholeSentences } from "./excerpts.js";
import { abstractOfProse } from "./from-prose.js";
import { countWords } from "./plain-words.js";
import { sentenceSources } from "./support.js";

test.each([
  [
    "1. A pump comprising: a rotor (12); and a seal on said rotor, wherein the seal is dry.",
    "A pump includes a rotor and a seal on the rotor. The seal is dry.",
  ],
  [
    "1-4. (canceled) 5. A method of sorting mail, the method comprising the steps of: reading, by a processor, an address; and routing the mail.",
    "A method of sorting mail includes reading an address and routing the mail.",
  ],
  [
    "1. A valve comprising a stem. 2. The valve of claim 1, wherein the stem is hollow bronze tubing.",
    "A valve includes a stem. The stem may be hollow bronze tubing.",
  ],
])("rewrites %s", (claims, abstract) => expect(draftAbstract(claims)).toBe(abstract));

test("says why there is no abstract", () => {
  expect(() => draftAbstract("1-20. (canceled)")).toThrow(/^Every claim is cancelled/);
  expect(() => draftAbstract(" ")).toThrow(/^There are no claims/);
});

test("any claim gives at most 150 words, in sentences, without claim language", () => {
  const word = fc.constantFrom(
    ...`a the said rotor seal is of wherein comprising and to (a) ( ; , : which coupled`.split(" "),
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 400, size: "max" }), (words) => {
      const abstract = draftAbstract(`1. A pump comprising a rotor ${words.join(" ")}.`);
      expect(countWords(abstract)).toBeLessThanOrEqual(150);
      expect(abstract).toMatch(/^A pump.*\.$/);
      expect(abstract).not.toMatch(/\b(?:said|wherein|comprising)\b/);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a description gives the start of its summary, without formulas", () => {
  const text =
    "BACKGROUND Pumps often leak at the shaft. SUMMARY OF THE INVENTION [0004] This Summary is not intended to limit anything. [0005] A pump comprises a dry seal. FIG. 1 shows the pump from above.";
  expect(abstractOfProse(text)).toBe("A pump includes a dry seal.");
  expect(() => abstractOfProse("FIG. 1")).toThrow(/no sentence/);
});

test("a long text is cut after a sentence", () => {
  const sentence = `The ${"very ".repeat(57)}long pump.`;
  expect(wholeSentences(`${sentence} ${sentence} ${sentence}`)).toBe(`${sentence} ${sentence}`);
});

test("each sentence is traced to its claim, and an invented one to none", () => {
  const text = "1. A pump comprising a rotor. 2. The pump of claim 1, wherein the rotor is bronze.";
  expect(
    sentenceSources("A pump includes a rotor. The rotor is bronze. It cures colds.", { section: "claims", text }),
  ).toMatchObject([
    { from: "claim 1", support: 1 },
    { from: "claim 2", support: 1 },
    { from: null, support: 0 },
  ]);
});
