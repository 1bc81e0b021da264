// Patent English from templates. The words of WORDING and LATE_CUE occur nowhere else in it.
import type { Random } from "../../random.js";
import type { Subject } from "./subjects.js";

/** Two words of one list stand in the abstract's first sentence, and the same two in the first claim's preamble. */
export const WORDING = {
  specific: ["calibrated", "monolithic", "adaptive", "redundant"],
  vague: ["conventional", "generic", "convenient", "desirable"],
} as const;

/** One dependent claim ends in one of these phrases, which have the same number of words and of word pieces. */
export const LATE_CUE = { cue: "certified under extreme cold", twin: "inspected during ordinary storage" } as const;

/** Words and punctuation marks before the late claim. No tokenizer makes fewer tokens of them. */
const PIECES_BEFORE_CUE = 260;

const list = (words: string): string[] => words.split(", ");
const COMMON_PARTS = list("housing, controller, sensor, interface, support, connector, regulator, cover");
const VERBS = list("receive, transfer, filter, measure, direct, regulate, collect, distribute, isolate, convert");
const RELATIONS = list("coupled to, adjacent to, in communication with, arranged on, spaced from, aligned with");
const QUALITIES = list("removable, continuous, segmented, shared, replaceable, enclosed, elongated, symmetrical");
const QUANTITIES = list("capacity, level, rate, size, density, range");
const BENEFITS = list("cost, delay, wear, waste, noise, complexity");

/** What an application discloses, which its continuations disclose too. */
export interface Invention {
  readonly subject: Subject;
  readonly parts: readonly string[];
  readonly specific: boolean;
  /** `a calibrated and adaptive battery` */
  readonly name: string;
  readonly title: string;
  readonly abstract: string;
}

const a = (noun: string): string => `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;
const capitalized = (text: string): string => text[0]!.toUpperCase() + text.slice(1);
const gerund = (verb: string): string => (verb === "transfer" ? "transferring" : `${verb.replace(/e$/, "")}ing`);
const series = (items: string[]): string => `${items.slice(0, -1).join("; ")}; and ${items.at(-1)}`;
const countPieces = (text: string): number => text.match(/[^\s.,:;]+|[.,:;]/g)!.length;

function purpose(random: Random, subject: Subject): string {
  return `${random.pick(VERBS)} ${a(random.pick(subject.materials))}`;
}

export function invent(random: Random, subject: Subject): Invention {
  const own = random.shuffle([...subject.parts]);
  const parts = [...own.slice(0, 2), ...random.shuffle([...own.slice(2), ...COMMON_PARTS])];
  const specific = random.next() < 0.5;
  const [first, second] = random.shuffle([...WORDING[specific ? "specific" : "vague"]]);
  const name = a(`${first} and ${second} ${subject.device}`);
  const sentences = [`${capitalized(name)} includes ${a(parts[0]!)} and ${a(parts[1]!)}.`];
  for (let part = 2, end = 4 + random.below(3); part < end; part++) {
    const place = `${random.pick(RELATIONS)} the ${parts[random.below(part)]}`;
    sentences.push(`${capitalized(a(parts[part]!))} ${place} serves to ${purpose(random, subject)}.`);
  }
  sentences.push(`The ${subject.device} reduces ${random.pick(BENEFITS)} by up to ${5 + random.below(60)} percent.`);
  const title = `${capitalized(subject.device)} with ${random.pick(QUALITIES)} ${parts[0]}`;
  return { subject, parts, specific, name, title, abstract: sentences.join(" ") };
}

function limitation(random: Random, parts: readonly string[]): string {
  const index = random.below(parts.length);
  const other = parts[(index + 1 + random.below(parts.length - 1)) % parts.length];
  const kind = random.below(3);
  if (kind === 0) return `the ${parts[index]} is ${random.pick(QUALITIES)}`;
  if (kind === 1) return `the ${parts[index]} is ${random.pick(RELATIONS)} the ${other}`;
  const margin = `at least ${5 * (1 + random.below(12))} percent`;
  return `${a(random.pick(QUANTITIES))} of the ${parts[index]} exceeds that of the ${other} by ${margin}`;
}

function deviceClaim(random: Random, { name, subject }: Invention, parts: readonly string[]): string {
  const elements = parts.map((part, index) => {
    const place = index === 0 ? "" : ` ${random.pick(RELATIONS)} the ${parts[random.below(index)]} and`;
    return `${a(part)}${place} configured to ${purpose(random, subject)}`;
  });
  return `${capitalized(name)}, comprising: ${series(elements)}, wherein ${limitation(random, parts)}.`;
}

function methodClaim(random: Random, { subject }: Invention, parts: readonly string[]): string {
  const steps = parts.map(
    (part) => `${gerund(random.pick(VERBS))} ${a(random.pick(subject.materials))} with ${a(part)}`,
  );
  return `A method of using ${a(subject.device)}, the method comprising: ${series(steps)}.`;
}

/** The claims on one line, as HUPD has them, and the number of words in the first, without its number. */
export function draftClaims(random: Random, invention: Invention, cue: boolean): { text: string; words: number } {
  const parts = invention.parts.slice(0, 2 + random.below(8));
  const claims: string[] = [];
  const add = (body: string): number => claims.push(`${claims.length + 1}. ${body}`);
  const addDependent = (noun: string, root: number, feature: string): number => {
    const parent = random.next() < 0.6 ? root : root + random.below(claims.length - root + 1);
    return add(`The ${noun} ${random.pick(["of", "according to"])} claim ${parent}, wherein ${feature}.`);
  };
  const { device } = invention.subject;

  const first = deviceClaim(random, invention, parts);
  add(first);
  for (let pieces = countPieces(claims[0]!); pieces < PIECES_BEFORE_CUE; pieces += countPieces(claims.at(-1)!)) {
    addDependent(device, 1, limitation(random, parts));
  }
  addDependent(device, 1, `the ${parts[0]} is ${cue ? LATE_CUE.cue : LATE_CUE.twin}`);
  for (let methods = random.below(3); methods > 0; methods--) {
    const used = invention.parts.slice(0, 3 + random.below(4));
    const root = add(methodClaim(random, invention, used));
    for (let left = random.below(5); left > 0; left--) addDependent("method", root, limitation(random, used));
  }
  return { text: claims.join(" "), words: first.split(" ").length };
}

/** The background, summary and description. They carry no wording and no cue. */
export function describe(random: Random, { subject, parts }: Invention): [string, string, string] {
  const { device } = subject;
  const background =
    `This disclosure relates to ${a(device)}. Known designs rely on ${a(parts[0]!)} to ${purpose(random, subject)}, ` +
    `which adds ${random.pick(BENEFITS)}. There remains a need for an improved ${device}.`;
  const summary =
    `In one aspect, ${a(device)} has ${a(parts[0]!)} and ${a(parts[1]!)}. ` +
    `In some embodiments, ${limitation(random, parts.slice(0, 2))}.`;
  const details = parts.map(
    (part, index) => `The ${part} ${102 + 2 * index} may be ${random.pick(QUALITIES)} and ${purpose(random, subject)}.`,
  );
  const description = `FIG. 1 shows ${a(device)} 100. ${details.join(" ")}`;
  return [
    `<SOH> BACKGROUND <EOH>${background}`,
    `<SOH> SUMMARY <EOH>${summary}`,
    `BACKGROUND ${background} SUMMARY ${summary} DETAILED DESCRIPTION ${description}`,
  ];
}
