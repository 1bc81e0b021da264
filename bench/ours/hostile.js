// Times one parser on one or two of its pieces repeated to fill a text. Arguments: its name, and the text's length.
// It prints each pattern before it tries it, so that one that never ends can be named.
import { writeSync } from "node:fs";
import { Random } from "../../dist/random.js";
import { attempt, PARSERS } from "../../test/support/parsers.js";

const PAIRS = 150;

const { parse, pieces, frame } = PARSERS.find(({ name }) => name === process.argv[2]);
const random = new Random(1);
const length = Number(process.argv[3]);
const pairs = Array.from({ length: PAIRS }, () => random.pick(pieces) + random.pick(pieces));
for (const [index, pattern] of [...pieces, ...pieces, ...pairs].entries()) {
  const body = pattern.repeat(Math.ceil(length / pattern.length));
  writeSync(1, `${JSON.stringify({ pattern })}\n`);
  const started = performance.now();
  attempt(parse, index < pieces.length ? `${body}!` : frame.join(body));
  writeSync(1, `${JSON.stringify({ pattern, seconds: (performance.now() - started) / 1000 })}\n`);
}
