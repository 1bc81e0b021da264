import { open } from "node:fs/promises";
import type { Cohort } from "../../corpus/cohort.js";
import type { Corpus } from "../../corpus/corpus.js";
import type { Inputs } from "../../features/inputs.js";
import type { Section } from "../../patent/application.js";
import { type Monitor, startStep, throwIfCancelled } from "../../progress.js";
import { groupOfId, groupOfText } from "./split.js";

export interface GatheredTexts {
  texts: Inputs["texts"];
  /** Each row's group: that of its abstract, else of its claims, else of its id. */
  groups: Float64Array;
}

/** Copies the given sections of the rows `ids`, all of which are in `cohort`, into `file`. */
export async function gatherTexts(
  corpus: Corpus,
  cohort: Cohort,
  ids: readonly string[],
  sections: readonly Section[],
  file: string,
  monitor: Monitor,
): Promise<GatheredTexts> {
  const rowOf = new Map(ids.map((id, row) => [id, row]));
  const columns = sections.map(() => ({
    storage: file,
    starts: new Float64Array(ids.length),
    lengths: new Uint32Array(ids.length),
  }));
  const groups = new Float64Array(ids.length).fill(Number.NaN);
  await using output = await open(file, "w");
  let end = 0;

  /** Reads `read`, of which the first `kept` sections are copied. */
  const pass = async (read: Section[], kept: number): Promise<void> => {
    const report = startStep(monitor, "Reading text", "applications", ids.length);
    const [abstract, claims] = [read.indexOf("abstract"), read.indexOf("claims")];
    let done = 0;
    for await (const batch of corpus.texts(cohort, read)) {
      throwIfCancelled(monitor);
      const chunks: Buffer[] = [];
      for (const { id, texts } of batch) {
        const row = rowOf.get(id);
        if (row === undefined) continue;
        groups[row] ||= groupOfText(texts[abstract] ?? "") ?? groupOfText(texts[claims] ?? "") ?? Number.NaN;
        for (let column = 0; column < kept; column++) {
          const bytes = Buffer.from(texts[column]!);
          columns[column]!.starts[row] = end;
          columns[column]!.lengths[row] = bytes.length;
          end += bytes.length;
          chunks.push(bytes);
        }
        done++;
      }
      await output.writeFile(Buffer.concat(chunks));
      report(done);
    }
  };

  await pass([...new Set<Section>([...sections, "abstract"])], sections.length);
  if (!sections.includes("claims") && groups.some(Number.isNaN)) await pass(["claims"], 0);
  return {
    texts: Object.fromEntries(sections.map((section, column) => [section, columns[column]])),
    groups: groups.map((group, row) => group || groupOfId(ids[row]!)),
  };
}
