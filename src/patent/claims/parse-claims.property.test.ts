import fc from "fast-check";
import { expect, test } from "vitest";
import { parseClaims } from "./parse-claims.js";

const SETTINGS = { seed: 1729, numRuns: 500 };

const ELEMENTS = [
  "a rotor",
  "a salt with a pH of 2",
  "a gene of SEQ ID NO: 3",
  "a seal (4) as in FIG. 5",
  "a tank of 1.5 to 3 L",
  "a strain of E. coli",
  "a layer at 1-4 wt. %",
];

const drafts = fc.array(
  fc.record({
    kind: fc.constantFrom("independent", "dependent", "multiple", "canceled"),
    choice: fc.nat(),
    elements: fc.array(fc.constantFrom(...ELEMENTS), { minLength: 2, maxLength: 4 }),
  }),
  { minLength: 1, maxLength: 15 },
);

/** Writes the drafted claims out, and says what the parser should find. */
function write(draft, mark, separator) {
  let text = "";
  let number = 1;
  const expected = draft.map(({ kind, choice, elements }) => {
    const claim = { number, lastNumber: number, start: text.length, dependsOn: [], elements };
    const parent = 1 + (choice % Math.max(1, number - 1));
    if (kind === "canceled") {
      Object.assign(claim, { lastNumber: number + (choice % 3), elements: [] });
      text += `${number}${claim.lastNumber > number ? `-${claim.lastNumber}` : ""}${mark} (canceled)`;
    } else {
      let opening = "A pump";
      if (kind === "dependent" && number > 1) [opening, claim.dependsOn] = [`The pump of claim ${parent}`, [parent]];
      if (kind === "multiple" && parent > 1) {
        opening = `The pump according to any one of claims 1 to ${parent}`;
        claim.dependsOn = Array.from({ length: parent }, (_, i) => i + 1);
      }
      text += `${number}${mark} ${opening}, comprising:${separator}${elements.join(`;${separator}`)}.`;
    }
    text += separator;
    number = claim.lastNumber + 1;
    return claim;
  });
  return { text, expected };
}

test("recovers the claims that were written, however they are laid out", () => {
  const property = fc.property(drafts, fc.constantFrom(".", ")"), fc.constantFrom(" ", "\n", "\r\n  "), (...given) => {
    const { text, expected } = write(...given);
    const found = parseClaims(text).map(({ number, lastNumber, span, dependsOn, elements }) => ({
      number,
      lastNumber,
      start: span.start,
      dependsOn,
      elements: elements.map(({ start, end }) => text.slice(start, end)),
    }));
    expect(found).toEqual(expected);
  });
  fc.assert(property, SETTINGS);
});

test("wrapping lines at any spaces changes nothing", () => {
  const property = fc.property(drafts, fc.integer({ min: 1, max: 9 }), (draft, every) => {
    const { text } = write(draft, ".", " ");
    let spaces = 0;
    expect(parseClaims(text.replace(/ /g, () => (++spaces % every === 0 ? "\n" : " ")))).toEqual(parseClaims(text));
  });
  fc.assert(property, SETTINGS);
});

// biome-ignore format: a bag of words
const PIECES = [
  " ", "\n", ". ", ",", ", ", ";", ":", "(", ")", "-", "1", "2", "1. ", "2. ", "3) ", "1-3", "(canceled)", "(new) ",
  "A ", "The ", "the ", "a ", "In a ", "method ", "pump ", "of ", "claim ", "claims ", "any preceding ", "or ", " and ",
  "comprising ", "wherein ", "having ", "steps ", "heating ", "Note ", "means ", "é", "😀",
];

test("on any text, spans are in order and lie within their claim", () => {
  const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: "max" }).map((pieces) => pieces.join(""));
  const ascends = (spans) => spans.flatMap((span) => (span ? [span.start, span.end] : [])).every(inOrder);
  const inOrder = (value, i, values) => i === 0 || values[i - 1] <= value;
  const within = (outer, ...spans) =>
    ascends([{ start: 0, end: outer.start }, ...spans, { start: outer.end, end: 1e9 }]);
  const property = fc.property(fc.constantFrom("", "1. ", "1. A pump. 2. "), texts, (opening, rest) => {
    const text = opening + rest;
    const claims = parseClaims(text);
    expect(within({ start: 0, end: text.length }, ...claims.map((claim) => claim.span))).toBe(true);
    for (const { span, numberSpan, body, preamble, transition, elements, trailing, references, subject } of claims) {
      expect(within(span, numberSpan, body)).toBe(true);
      expect(within(body, preamble, transition?.span, ...elements, trailing)).toBe(true);
      expect(within(body, ...references.map((reference) => reference.span))).toBe(true);
      expect(within(body, subject)).toBe(true);
    }
  });
  fc.assert(property, { ...SETTINGS, numRuns: 3000 });
});

// Quadratic work on a claim of this size would outlast the test's time limit.
test.each([" ", ",", "(", "1", "1, ", "claim ", "comprising ", ", and ", ". ", "a"])(
  "a long run of %j is read in one pass",
  (piece) => {
    const run = piece.repeat(300_000 / piece.length);
    const text = `1. A method${run} comprising${run} heating the pump of claim 1${run}; and cooling.`;
    expect(parseClaims(text)).toMatchObject([{ number: 1, span: { start: 0, end: text.length } }]);
  },
);
