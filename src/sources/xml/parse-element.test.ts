import fc from "fast-check";
import { SaxesParser } from "saxes";
import { expect, test } from "vitest";
import { attribute, children } from "./element.js";
import { parseElement, XmlFault } from "./parse-element.js";
import { oneLine } from "./prose.js";

const text = fc.constantFrom("word", " ", "\r\n\t", "é", "𝒜", "\u2003", "&amp;lt;", "&#x3b1;", "&#32;", ">", "'");
const aside = fc.constantFrom("<!-- <a> & -->", "<![CDATA[<a>&amp; ]]>", "<?note a>b?>");
const attributes = fc.constantFrom("", ' k="a>b/"', "\n j='k=\"no\"' k = '&lt;'");
const { element: documents } = fc.letrec((tie) => ({
  element: fc
    .tuple(fc.constantFrom("a", "ab", "m:x"), attributes, fc.array(tie("content"), { maxLength: 5 }), fc.boolean())
    .map(([name, pairs, content, short]) =>
      short && content.length === 0
        ? `<${name}${pairs}/>`
        : `<${name}${pairs}>${content.join("")}</${name}${short ? " " : ""}>`,
    ),
  content: fc.oneof({ maxDepth: 4 }, text, aside, tie("element")),
}));

function bySaxes(xml) {
  const found = { elements: [], text: "" };
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => found.elements.push([name, attributes.k]));
  for (const event of ["text", "cdata"]) parser.on(event, (piece) => (found.text += piece));
  parser.write(xml).close();
  return { ...found, text: found.text.replace(/\s+/g, " ").trim() };
}

const flat = (element) => [[element.name, attribute(element, "k")], ...children(element).flatMap(flat)];

test("reads elements, attributes and text as saxes does", () => {
  const property = fc.property(documents, (xml) => {
    const root = parseElement(Buffer.from(xml));
    expect({ elements: flat(root), text: oneLine(root) }).toEqual(bySaxes(xml));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("refuses a document that is cut anywhere", () => {
  const property = fc.property(documents, fc.nat(), (xml, cut) => {
    const bytes = Buffer.from(xml);
    expect(() => parseElement(bytes.subarray(0, cut % bytes.length))).toThrow(XmlFault);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each([
  ["<a><b></a></b>", "<b> is not closed"],
  ["<a></ab>", "<a> is not closed"],
  ["<a>1 < 2</a>", "a tag is malformed"],
  ['<a><b k="v></b></a>', "a tag is malformed"],
  ["<a><!ENTITY x 'y'></a>", "a tag is malformed"],
  ["<a>".repeat(100_000), "nest more than 500 deep"],
])("names fault %#", (xml, message) => {
  expect(() => parseElement(Buffer.from(xml))).toThrow(message);
});

test("refuses too many elements", () => {
  expect(() => parseElement(Buffer.from(`<a>${"<b/>".repeat(5e6)}</a>`))).toThrow("over 5,000,000 elements");
});
