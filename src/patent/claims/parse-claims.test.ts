import { describe, expect, test } from "vitest";
import { parseClaims } from "./parse-claims.js";

const slice = (text, span) => (span ? text.slice(span.start, span.end) : null);
const numbersOf = (text) =>
  parseClaims(text)
    .map(({ number, lastNumber }) => (number === lastNumber ? number : `${number}-${lastNumber}`))
    .join(" ");

const dependents = [2, 3, 4, 5, 6].map((number) => `${number}. The pump of claim 1, wherein it turns. `);
const SIX = `1. A pump comprising a rotor. ${dependents.join("")}`;

/** The last claim of `text`, with its spans as words. */
function lastOf(text) {
  const claim = parseClaims(text).at(-1);
  return {
    ...claim,
    subject: slice(text, claim.subject),
    preamble: slice(text, claim.preamble),
    transition: slice(text, claim.transition?.span),
    kind: claim.transition?.kind,
    elements: claim.elements.map((span) => slice(text, span)),
    trailing: slice(text, claim.trailing),
    references: claim.references.map((reference) => ({ ...reference, span: slice(text, reference.span) })),
  };
}
const first = (body) => lastOf(`1. ${body}`);
const seventh = (body) => lastOf(`${SIX}7. ${body}`);

test("gives every part of a claim as a span of the input", () => {
  const text = " 1. (New) A pump, comprising: a rotor; and a seal. ";
  expect(parseClaims(text)).toEqual([
    {
      number: 1,
      lastNumber: 1,
      span: { start: 1, end: 50 },
      numberSpan: { start: 1, end: 3 },
      status: "new",
      canceled: false,
      body: { start: 10, end: 50 },
      trailing: null,
      independent: true,
      dependsOn: [],
      references: [],
      subject: { start: 12, end: 16 },
      category: "machine",
      preamble: { start: 10, end: 16 },
      transition: { span: { start: 18, end: 28 }, kind: "open" },
      elements: [
        { start: 30, end: 37 },
        { start: 43, end: 49 },
      ],
    },
  ]);
});

describe("numbering", () => {
  test.each(["#. ", "#) ", "#: ", "#- ", "# . ", "#.", "(#) ", "[#] ", "Claim #. ", "Claim #: ", "#.\t", "# "])(
    "reads the style %j",
    (style) => {
      const bodies = ["A pump comprising a rotor.", "The pump of claim 1, wherein it turns.", "A seal having a lip."];
      for (const separator of [" ", "\n", "\r\n\r\n"]) {
        const text = bodies.map((body, i) => style.replace("#", i + 1) + body).join(separator);
        expect(parseClaims(text).map((claim) => [claim.number, slice(text, claim.body)])).toEqual(
          bodies.map((body, i) => [i + 1, body]),
        );
      }
    },
  );

  test.each([
    "1-6. (canceled)",
    "1.-6. (Cancelled)",
    "1. to 6. (canceled)",
    "1 – 6 (CANCELED).",
    "1-6) [deleted]",
    "Claims 1-6 (canceled)",
    "Claims 1 through 6 are cancelled.",
    "1-6. Canceled",
  ])("reads the range %j as one cancelled entry", (range) => {
    expect(parseClaims(`${range} 7. A method comprising heating.`)).toMatchObject([
      { number: 1, lastNumber: 6, canceled: true, independent: false, category: null },
      { number: 7, lastNumber: 7, canceled: false, independent: true },
    ]);
  });

  test("gives each item of a cancelled list its own entry", () => {
    const claims = parseClaims("1. A pump having a rotor. 2-3, 4 and 5. (canceled) 6. A seal having a lip.");
    expect(claims.map((claim) => [claim.number, claim.canceled])).toEqual([
      [1, false],
      [2, true],
      [4, true],
      [5, true],
      [6, false],
    ]);
  });

  test.each([
    ["(Original)", "original"],
    ["(Currently Amended)", "currently amended"],
    ["(twice amended)", "currently amended"],
    ["(Previously presented)", "previously presented"],
    ["(Withdrawn - currently amended)", "withdrawn"],
    ["[Not entered]", "not entered"],
  ])("reads the status %s", (marker, status) => {
    expect(first(`${marker} A pump comprising a rotor.`)).toMatchObject({ status, canceled: false, subject: "pump" });
  });

  test.each([
    ["a value", "1. A salt with a pH of 2. The salt is dry. 2. The salt of claim 1, wherein it is red.", "1 2"],
    ["a value in the last claim", "1. A salt with a pH of 2. The salt is dry.", "1"],
    ["a value on a wrapped line", "1. A salt with a pH of\n2. The salt is dry.", "1"],
    ["a value before the number", "1. A salt with a pH of 2. 2. The salt of claim 1, wherein it is red.", "1 2"],
    ["a reference before the number", "1. A salt. 2. A jar holding the salt of claim 1. 3. A lid.", "1 2 3"],
    ["a sequence number", "1. A gene of SEQ ID NO: 2. A part of it is enough. 2. A cell.", "1 2"],
    ["steps", "1. A method comprising: 1. Heating. 2. Cooling. 3. Drying. 2. The method of claim 1, at sea.", "1 2"],
    ["parts", "1. A kit comprising:\n1. A tube;\n2. A cap; and\n3. A box.\n2. A cap having a lip.", "1 2"],
    ["steps in another style", "1. A method comprising: 1) heating; 2) cooling. 2. A pot.", "1 2"],
    ["a missing full stop", "1. A salt of sodium 2. The salt of claim 1 in water 3. A jar.", "1 2 3"],
    [
      "a missing formula",
      "1. A salt, wherein R is 2. The salt of claim 1, wherein R is 3. A jar. 4. A lid.",
      "1 2 3 4",
    ],
    ["a missing space", "1. A salt.2. The salt of claim 1, dried.", "1 2"],
    ["a stray number", "1. A salt. 2. 7 The salt of claim 1, dried. 3. A jar.", "1 2 3"],
    ["a stray letter", "1. A salt. 2. -5.l (canceled) 6. A jar.", "1 2-5 6"],
    ["a gap", "1. A salt. 2. A jar. 5. A lid.", "1 2 5"],
    ["a repeat", "1. A salt. 2. A jar. 2. A lid. 3. A box.", "1 2 2 3"],
    ["a number out of order", "1. A salt. 2. A jar. 9. The jar of claim 2, of glass. 3. A box.", "1 2 9 3"],
    ["a late start", "21. A salt. 22. The salt of claim 21, dried.", "21 22"],
    ["a heading", "CLAIMS\nWhat is claimed is:\n1. A salt. 2. A jar.", "1 2"],
    ["a heading that ends in the word claim", "We claim 1. A salt. 2. A jar.", "1 2"],
    ["no claims", "The pump was tested on 3. June and worked.", ""],
    ["no text", " ", ""],
  ])("is not misled by %s", (_name, text, numbers) => {
    expect(numbersOf(text)).toBe(numbers);
  });

  test("keeps every line of a claim", () => {
    expect(first("A pump comprising:\n  a rotor;\n\n  and a\nseal.").elements).toEqual(["a rotor", "a\nseal"]);
  });

  test("numbers claims by their place where the numbers were lost", () => {
    const rest = "The pump of claim 1, wherein it turns.";
    expect(parseClaims(`A pump comprising a rotor.\nA jar holding the pump of claim 1.\n${rest}`)).toMatchObject([
      { number: 1, numberSpan: null },
      { number: 2, dependsOn: [1] },
      { number: 3, dependsOn: [1] },
    ]);
    expect(numbersOf(`A pump comprising a rotor. 2. ${rest}`)).toBe("1 2");
  });
});

describe("dependencies", () => {
  const all = [1, 2, 3, 4, 5, 6];

  test.each([
    ["claim 2", [2], false],
    ["Claim No. 2", [2], false],
    ["claim2", [2], false],
    ["claim (2)", [2], false],
    ["claim two", [2], false],
    ["clam 2", [2], false],
    ["claim\n2", [2], false],
    ["2", [2], false],
    ["claim 19", [19], false],
    ["claims 1 to 5", [1, 2, 3, 4, 5], false],
    ["claims 1 and 3", [1, 3], false],
    ["claim 1 or 2", [1, 2], true],
    ["claim 1 or claim 3", [1, 3], true],
    ["any one of claims 3-6", [3, 4, 5, 6], true],
    ["any of claim 2", [2], true],
    ["claims 1, 3–4, or 6", [1, 3, 4, 6], true],
    ["one of the preceding claims 2 through 4", [2, 3, 4], true],
    ["any preceding claim", all, true],
    ["any one of the foregoing claims", all, true],
    ["any of the claims above", all, true],
    ["the preceding claims", all, false],
    ["the previous claim", [6], false],
    ["claim", [], false],
  ])("reads %j", (words, claims, alternative) => {
    expect(seventh(`The pump according to ${words}, wherein it hums.`)).toMatchObject({
      independent: false,
      dependsOn: claims,
      references: [{ span: words, claims, alternative, role: "continues" }],
      transition: "wherein",
    });
  });

  test("any preceding claim leaves out cancelled claims, and those of another category where one is named", () => {
    const text = "1. A pump. 2. A method of pumping. 3. (canceled) 4. The method of claim 2, at sea. 5. The method of";
    expect(lastOf(`${text} any preceding claim, at night.`).dependsOn).toEqual([1, 2, 4]);
    expect(lastOf(`${text} any preceding method claim, at night.`).dependsOn).toEqual([2, 4]);
  });

  test.each([
    ["A method of using the pump of claim 2, comprising turning it.", [2], "incorporates", "process"],
    ["A kit comprising the pump of claim 2 and 5 mg of oil.", [2], "incorporates", "manufacture"],
    ["A boat comprising the pump of claim 2 or a rotor as defined in claim 1.", [1, 2], "incorporates", "product"],
    ["A pump driven by the pump of claim 2.", [2], "incorporates", "machine"],
    ["A pump for boats as claimed in claim 2, wherein it hums.", [2], "continues", "machine"],
    ["The invention of claim 2, wherein it hums.", [2], "continues", "machine"],
    ["The method of claim 2, wherein it hums.", [2], "continues", "process"],
  ])("tells the role and category of %j", (body, dependsOn, role, category) => {
    const claim = seventh(body);
    expect([claim.dependsOn, claim.references[0].role, claim.category]).toEqual([dependsOn, role, category]);
  });

  test.each([
    ["A seal comprising a lip. Note: this is broader than claim 4.", "Note: this is broader than claim 4."],
    ["A seal comprising a lip.\n[merged with claim 4]", "[merged with claim 4]"],
    ["A seal cured at 50° C. See claim 4.", "See claim 4."],
    ["A seal comprising a lip. Claim 4 has the same lip.", "Claim 4 has the same lip."],
    ["A seal comprising a lip (see also claim 4).", null],
    ["A method comprising: paying an insurance claim 4 days after a loss; and filing the previous claim.", null],
    ["A method for the processing of claims, comprising reclaiming 4 forms.", null],
  ])("keeps %j independent", (body, trailing) => {
    expect(seventh(body)).toMatchObject({ number: 7, independent: true, dependsOn: [], trailing });
  });

  test("an abbreviation does not end the sentence", () => {
    const body = "A kit of 5 wt. Percent E. Coli, e.g. Strain No. K, and items 1 . . . N, for the pump of claim 2.";
    expect(seventh(body)).toMatchObject({ dependsOn: [2], trailing: null });
  });
});

describe("preamble and transition", () => {
  test.each([
    "A method for a network including nodes, [the method comprising]: sending a packet.",
    "A method of making a pump comprising a rotor, [said method comprising the steps of] casting it.",
    "A method for a pump, the pump including: a rotor; and a seal, [the method comprising]: turning it.",
    "A method of treating a patient having a cough [comprising] giving a salt comprising zinc.",
    "A method of drying a paste comprising clay [comprising the steps of]: heating it.",
    "A method of drying clay, [wherein the method comprises] heating it.",
    "A method of drying clay [which comprises] heating it.",
    "A method of drying clay containing sand, [wherein] it is heated.",
    "A method of making a salt of formula (I): [comprising]: heating it.",
    "A pump, [wherein] it is dry, and wherein the pump comprises a rotor.",
    "A pump for a boat having a hull, [comprising]: a rotor.",
    "A pump [comprising] a rotor, the rotor comprising: a blade.",
    "A system [comprising] a cooling system, the cooling system comprising: a fan.",
    "A medium, [comprising] code that causes operations, comprising: adding.",
    "A pump [including] a rotor, wherein the rotor comprises steel.",
    "A pump (1) for oil; [the pump (1) comprising]: a rotor (2).",
    "In a pump having a rotor, [the improvement comprising] a seal.",
    "A salt selected from the group consisting of halides, [wherein] it is dry.",
    "Pump for oil, [characterised in that] it hums.",
  ])("finds the transition of %j", (marked) => {
    const [preamble, transition] = marked.split(/[,;:]? \[|\]/);
    expect(first(marked.replace(/[[\]]/g, ""))).toMatchObject({ preamble, transition });
  });

  test.each([
    ["comprising", "open"],
    ["having", "open"],
    ["consisting of", "closed"],
    ["consisting essentially of", "partly-closed"],
    ["in which there is", "wherein"],
  ])("%s is %s", (words, kind) => {
    expect(first(`An alloy ${words} tin.`).kind).toBe(kind);
  });

  test("without a transition, a colon ends the preamble", () => {
    expect(first("A medium storing code that causes a processor to: add; and halt.")).toMatchObject({
      preamble: "A medium storing code that causes a processor to",
      transition: null,
      elements: ["add", "halt"],
    });
  });
});

test.each([
  "A pump comprising: [a rotor, a hub and a blade]; and [a seal (dry; or wet)], [wherein it turns].",
  "A pump comprising [a rotor], [at least one seal between a hub and a wall], and [means for turning].",
  "A method comprising [heating a rod, a tube, or a bar], [cooling it] and [drying it].",
  "A method comprising [(a) heating, stirring], and [(b) repeating (a) and (b) twice].",
  "The pump of claim 1, wherein [it has a rotor, a hub and a seal], and [wherein it turns].",
  "A pump comprising: [a rotor (left open]; [a seal].",
])("splits the elements of %j", (marked) => {
  const elements = Array.from(marked.matchAll(/\[(.*?)\]/g), (match) => match[1]);
  expect(first(marked.replace(/[[\]]/g, "")).elements).toEqual(elements);
});

test.each([
  ["A computer-implemented method performed by a server, comprising adding.", "computer-implemented method", "process"],
  ["Use of a salt for drying.", "Use", "process"],
  ["An in vitro method of testing.", "in vitro method", "process"],
  ["In a network having nodes, a method of routing, comprising sending.", "method", "process"],
  ["A process monitoring system (PMS), comprising a probe.", "process monitoring system", "machine"],
  ["A packet receiving device driver comprising a queue.", "packet receiving device driver", "product"],
  ["A fuel cell comprising a membrane.", "fuel cell", "machine"],
  ["A host cell stably transformed with a gene.", "host cell", "composition"],
  ["An antibody or fragment thereof that binds zinc.", "antibody", "composition"],
  ["One or more non-transitory, tangible media storing code.", "non-transitory, tangible media", "manufacture"],
  ["A bicycle comprising a wheel.", "bicycle", "product"],
])("finds the subject and category of %j", (body, subject, category) => {
  expect(first(body)).toMatchObject({ subject, category });
});

describe("limits", () => {
  const many = (count, body) => Array.from({ length: count }, (_, i) => `${(i % 9999) + 1}. ${body}`).join(" ");

  test("a thousand claims may each depend on all before them", () => {
    expect(parseClaims(many(1000, "A pump as claimed in any preceding claim.")).at(-1).dependsOn).toHaveLength(999);
  });

  test.each([
    ["5,000,000 characters", () => "a".repeat(5_000_001)],
    ["10,000 claims", () => many(10_001, "A pump.")],
    ["2,000,000 dependencies", () => many(300, "The pump of claims 1-9999.")],
  ])("refuses more than %s", (limit, text) => {
    expect(() => parseClaims(text())).toThrow(`The claims text has more than ${limit}.`);
  });
});
