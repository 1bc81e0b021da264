import * as z from "zod";
import { messageOf, PatentlabError } from "../../errors.js";

/** Reads a config.json. Whatever `read` throws is put between `fault` and `remedy`. */
export function parseConfig<Spec>(text: string, fault: string, remedy: string, read: (json: unknown) => Spec): Spec {
  try {
    return read(JSON.parse(text));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue ? `${issue.path.join(".")}: ${issue.message}` : messageOf(error);
    throw new PatentlabError("input", `${fault} (${cause}). ${remedy}`);
  }
}
