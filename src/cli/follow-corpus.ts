import { Option } from "commander";
import type { Environment } from "./run.js";

export function noIndexOption(): Option {
  return new Option("--no-index", "leave the search index as it is, to update it later");
}

export async function followCorpus(environment: Environment): Promise<void> {
  await (await import("../tasks/similar/follow-corpus.js")).updateAnyIndex(environment);
}
