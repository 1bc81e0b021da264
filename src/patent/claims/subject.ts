// What a claim is a claim to: the noun phrase that opens it, whose last noun tells the statutory category.
import type { ClaimCategory, Span } from "./claim.js";
import { endOf, isAt, matchAt, pattern } from "./scan.js";

const NOUNS: Record<Exclude<ClaimCategory, "product">, string> = {
  process: "method, process, procedure, use, technique, methodology, regimen",
  machine: `apparatus, system, device, machine, assembly, circuit, circuitry, computer, server, processor, controller,
    sensor, detector, engine, motor, vehicle, equipment, instrument, unit, module, terminal, station, node, network,
    tool, mechanism, arrangement, appliance, robot, generator, reactor, pump, valve, transmitter, receiver,
    transceiver, encoder, decoder, converter, amplifier, camera, display, laser, microscope, spectrometer, scanner,
    printer, battery, transistor, diode, antenna, actuator, transducer, biosensor, analyzer, interface, platform,
    switch, turbine, memory, modulator, photodetector, stimulator, conveyor, aircraft, lamp, light source, printhead,
    fuel cell, solar cell, memory cell, battery cell, photovoltaic cell, electrochemical cell, flow cell`,
  manufacture: `article, manufacture, medium, media, program product, kit, container, package, film, sheet, fabric,
    garment, laminate, membrane, substrate, structure, electrode, implant, stent, scaffold, array, microarray, chip,
    wafer, fiber, lens, card, panel, cartridge, catheter, prosthesis, patch, dressing, biochip, yarn, test strip`,
  composition: `composition, compound, formulation, mixture, preparation, solution, suspension, emulsion, dispersion,
    material, composite, alloy, polymer, copolymer, resin, catalyst, gel, hydrogel, salt, acid, molecule, complex,
    conjugate, derivative, analog, analogue, agent, reagent, inhibitor, antagonist, agonist, ligand, drug, prodrug,
    medicament, vaccine, adjuvant, tablet, dosage form, protein, peptide, polypeptide, enzyme, antibody, antigen,
    immunogen, receptor, fragment, variant, mutant, polynucleotide, oligonucleotide, nucleotide, dna, cdna, rna, mrna,
    sirna, aptamer, primer, gene, sequence, construct, cassette, vector, plasmid, virus, cell, cell line, strain,
    culture, organism, microorganism, bacterium, bacteria, yeast, plant, seed, animal, mammal, mouse, particle,
    nanoparticle, microparticle, liposome, extract, powder, fungus, polymerase, toxin, biomarker, crystalline form,
    nanomaterial, electrolyte, lubricant, oxide, culture medium, growth medium`,
};

const CATEGORY_OF_NOUN = new Map<string, ClaimCategory>();
for (const [category, nouns] of Object.entries(NOUNS)) {
  for (const noun of nouns.split(/,\s+/)) {
    for (const form of [noun, noun.endsWith("s") ? `${noun}es` : `${noun.replace(/y$/, "ie")}s`, `${noun}s`]) {
      CATEGORY_OF_NOUN.set(form, category as ClaimCategory);
    }
  }
}

/** The category that a noun in lower case names, in the singular or the plural. */
export function categoryOfNoun(noun: string): ClaimCategory | undefined {
  return CATEGORY_OF_NOUN.get(noun);
}

export interface Subject {
  span: Span;
  /** In lower case. */
  words: string[];
  category: ClaimCategory | undefined;
}

const MAX_WORDS = 16;
/** "In a network having nodes, " before "a method". */
const SETTING = pattern(
  "iy",
  /(?:in|for\suse\s(?:in|with))\s(?:an?|the)\s[^:]{1,1500}?,\s+/,
  /(?=(?:an?|the)\s(?:[\w-]+\s){0,3}(?:method|process|apparatus|system|device)\b)/,
);
const ARTICLE = /(?:(?:(?:in\s+)?an?|the|one\sor\smore|at\sleast\sone)\s+)?/iy;
/** The next word and its comma, past any abbreviation or reference numerals in brackets. */
const WORD = pattern(
  "y",
  /(?:\s*\([^()]{0,60}\)(?=[\s,;:.]))?\s*(?!\([^()]{0,60}\)[\s,;:.])/,
  /((?:[^\s,;:.]|[.,](?=\S)|(?<=\b[A-Z])\.){1,80})(,?)/,
);
const ENDS_SUBJECT = new Set(
  `of for to in on at by with within from as according per that which wherein where whereby when whose a an the said
  claim claims comprising comprises comprise consisting consists including includes having has containing characterized
  characterised further useful capable suitable operable configured adapted is are`.split(/\s+/),
);
const VERB = /^(?:storing|encoding|embodying|carrying|expressing|bearing|using|encoded|tangibly|or|and\/or)$/;
const LATIN = /\s(?:vitro|vivo|situ|silico)\b/y;
const MODIFIER = /^(?:and|or|made|driven|built|grown|held|bound)$|(?:ed|ing|ly|ble|ic|al|ive|ant|ent|ory|ous|ar|ile)$/;

/** The subject, which has no words if the sentence opens with none. */
export function findSubject(sentence: string): Subject {
  const setting = matchAt(SETTING, sentence, 0);
  const start = endOf(matchAt(ARTICLE, sentence, setting ? endOf(setting) : 0)!);
  const words: string[] = [];
  const ends: number[] = [];
  for (let position = start; words.length < MAX_WORDS; ) {
    const match = matchAt(WORD, sentence, position);
    if (!match) break;
    const word = match[1]!.toLowerCase();
    position = endOf(match);
    const latin = word === "in" && isAt(LATIN, sentence, position);
    if (ENDS_SUBJECT.has(word) && !latin && !(words.length === 0 && /^(?:an?|on|at)$/.test(word))) break;
    if (VERB.test(word) && categoryOfNoun(words.at(-1) ?? "")) break;
    words.push(word);
    ends.push(position - match[2]!.length);
    // A comma ends the phrase unless it parts adjectives: "a non-transitory, tangible medium".
    if (match[2] && (categoryOfNoun(word) || !MODIFIER.test(word))) break;
  }
  if (words.length === 0) return { span: { start, end: start }, words, category: undefined };

  const categoryAt = (index: number): ClaimCategory | undefined =>
    (index > 0 ? categoryOfNoun(`${words[index - 1]} ${words[index]}`) : undefined) ??
    categoryOfNoun(words[index]!.slice(words[index]!.lastIndexOf("-") + 1));
  // What trails a known noun is no part of it: "a method performed by", "a cell stably transformed with".
  let head = words.length - 1;
  while (head > 0 && !categoryAt(head) && MODIFIER.test(words[head]!)) head--;
  if (!categoryAt(head)) head = words.findLastIndex((word, index) => index === 0 || !/..[^e]ed$/.test(word));
  return { span: { start, end: ends[head]! }, words: words.slice(0, head + 1), category: categoryAt(head) };
}
