import type * as z from "zod";
import { PatentlabError } from "./errors.js";

/** The options that are not simply a flag of the same name. */
const SPELLINGS: Readonly<Record<string, string>> = {
  ...{ texts: "--text", metas: "--meta", backbones: "--backbone", classes: "--class", decisions: "--decision" },
  ...{
    examiners: "--examiner",
    artUnits: "--art-unit",
    task: "The task",
    tables: "The table",
    token: "PATENTLAB_TOKEN",
  },
};

/** An option's name on the command line: `batchSize` is `--batch-size`. */
export function flagOf(option: string): string {
  return SPELLINGS[option] ?? `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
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
