// A field of 25,000 decided applications. Metadata and labels are generated. The text is real, and so of real length:
// the abstracts and claims of full-text.jsonl.gz, repeated.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { generateApplications } from "../dist/sources/generator/generate-applications.js";
import { node, readRecords, SCALE } from "./harness.js";

const COUNT = Math.round(25_000 * SCALE);

export async function importField(workspace) {
  const real = readRecords("full-text.jsonl.gz").filter(({ claims, abstract }) => claims && abstract);
  const lines = [];
  for (const { application } of generateApplications({ count: 2 * COUNT, seed: 1, effects: { censoring: 0 } })) {
    if (application.decision.startsWith("CONT-")) continue;
    const { abstract, claims } = real[lines.length % real.length];
    const record = { ...application, abstract: `${application.abstract} ${abstract}`, claims };
    if (lines.push(JSON.stringify(record)) === COUNT) break;
  }
  const file = join(workspace, "records.jsonl");
  writeFileSync(file, lines.join("\n"));
  await node("import", workspace, file);
}
