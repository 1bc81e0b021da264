import { readFile } from "node:fs/promises";
import type { z } from "zod";
import { hasCode, messageOf, PatentlabError } from "../errors.js";

/** Reads a JSON file that patentlab wrote. `newest` is the highest `version` that this release knows. */
export async function readStored<T>(path: string, schema: z.ZodType<T>, newest: number = 1): Promise<T> {
  const damaged = (cause: string): PatentlabError =>
    new PatentlabError("storage", `${path} is damaged: ${cause}. Restore it from a copy, or make it again.`);
  let json: { version?: unknown } | null;
  try {
    json = JSON.parse(await readFile(path, "utf8"));
  } catch (error) {
    if (hasCode(error, "ENOENT")) throw damaged("it is missing");
    throw error instanceof SyntaxError ? damaged(messageOf(error)) : error;
  }
  if (typeof json?.version === "number" && json.version > newest) {
    throw new PatentlabError(
      "storage",
      `${path} has format version ${json.version}, from a newer patentlab. Upgrade patentlab to open it.`,
    );
  }
  const { data, error } = schema.safeParse(json);
  if (error) throw damaged(`${error.issues[0]!.path.join(".")}: ${error.issues[0]!.message}`);
  return data;
}
