// A field of 25,000 decided applications. Metadata and labels are generated. The text is real, and so of real length:
// the abstracts and claims of full-text.jsonl.gz, repeated.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generateApplications } from "../dist/sources/generator/generate-applications.js";
import { command, keptFolder, node, readRecords, SCALE, timed, withFolder } from "./harness.js";

const COUNT = Math.round(25_000 * SCALE);

export async function importField(workspace, count = COUNT) {
  const real = readRecords("full-text.jsonl.gz").filter(({ claims, abstract }) => claims && abstract);
  const lines = [];
  for (const { application } of generateApplications({ count: 2 * count, seed: 1, effects: { censoring: 0 } })) {
    if (application.decision.startsWith("CONT-")) continue;
    const { abstract, claims } = real[lines.length % real.length];
    const record = { ...application, abstract: `${application.abstract} ${abstract}`, claims };
    if (lines.push(JSON.stringify(record)) === count) break;
  }
  const file = join(workspace, "records.jsonl");
  writeFileSync(file, lines.join("\n"));
  await node("import", workspace, file);
}

/** Gives `work` a workspace in which `setup` has run on the field, and the file of its records. */
export async function withField(work) {
  const kept = await keptFolder(`field-${COUNT}`, async (workspace) => {
    await importField(workspace);
    console.log(`  setup: ${(await timed(() => command(workspace, "setup"))).seconds.toFixed(0)} s`);
  });
  return withFolder((workspace) => {
    cpSync(kept, workspace, { recursive: true });
    return work(workspace, join(workspace, "records.jsonl"));
  });
}
