// The two ways of writing an abstract, behind one function.
import { PatentlabError } from "../../errors.js";
import type { T5Writer } from "../../models/writer/t5-writer.js";
import { draftAbstract } from "../../patent/abstract/draft-abstract.js";
import { leadOfClaims, liveClaimsText, MAX_ABSTRACT_WORDS, wholeSentences } from "../../patent/abstract/excerpts.js";
import { abstractOfProse } from "../../patent/abstract/from-prose.js";
import type { Section } from "../../patent/application.js";
import { breathe, type Monitor } from "../../progress.js";

/** The first of a model's sections that an application has. */
export interface Source {
  section: Section;
  text: string;
}

export type Written = { abstract: string } | { error: string };

/** One result for each source, in order. */
export type Write = (sources: readonly Source[], monitor: Monitor) => Promise<Written[]>;

/** What `read` gives, or why this text cannot be used. */
function attempt(read: () => string): Written {
  try {
    return { abstract: read() };
  } catch (error) {
    if (!(error instanceof PatentlabError)) throw error;
    return { error: error.message };
  }
}

const orNothing = (written: Written): string => ("error" in written ? "" : written.abstract);

/** The baseline: the first live claim, or the start of any other text, cut to the longest that an abstract may be. */
export function leadOf({ section, text }: Source): string {
  const lead = section === "claims" ? orNothing(attempt(() => leadOfClaims(text))) : text;
  return lead.trim().split(/\s+/, MAX_ABSTRACT_WORDS).join(" ");
}

/** What T5 reads. It is empty where every claim is cancelled. */
export function networkInput({ section, text }: Source): string {
  return section === "claims" ? orNothing(attempt(() => liveClaimsText(text))) : text;
}

export const writeByRule: Write = async (sources, monitor) => {
  const results: Written[] = [];
  for (const [row, { section, text }] of sources.entries()) {
    if (row % 256 === 0) await breathe(monitor);
    results.push(attempt(() => (section === "claims" ? draftAbstract(text) : abstractOfProse(text))));
  }
  return results;
};

export function writeWith(writer: T5Writer): Write {
  return async (sources, monitor) => {
    const inputs = sources.map(({ section, text }) =>
      attempt(() => (section === "claims" ? liveClaimsText(text) : text)),
    );
    const texts = await writer.write(
      inputs.flatMap((input) => ("error" in input ? [] : input.abstract)),
      monitor,
    );
    let row = 0;
    return inputs.map((input) => ("error" in input ? input : { abstract: wholeSentences(texts[row++]!) }));
  };
}
