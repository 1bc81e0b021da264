import type { z } from "zod";
import { PatentlabError } from "./errors.js";

/** An option's name on the command line: `batchSize` is `--batch-size`. */
export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Checks a caller's options, and names the first that is wrong. */
export function validateOptions<T>(schema: z.ZodType<T>, options: unknown): T {
  const { data, error } = schema.safeParse(options, { reportInput: true });
  if (!error) return data;
  const issue = error.issues[0]!;
  const option = flagOf(String(issue.path.findLast((key) => typeof key === "string") ?? "options"));
  if (issue.code === "invalid_value") {
    throw new PatentlabError(
      "usage",
      `${option} cannot be ${JSON.stringify(issue.input)}. Choose from: ${issue.values.join(", ")}.`,
    );
  }
  throw new PatentlabError("usage", `${option} is wrong. ${issue.message}.`);
}
