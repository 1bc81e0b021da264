import { Argument, Option } from "commander";
import { RULES } from "../patent/check/finding.js";
import type { DraftSource } from "../review/check-draft.js";
import { DRAFT_LIMITS, tooLarge } from "../sources/drafts/limits.js";
import { list } from "./arguments.js";

export function draftArgument(): Argument {
  return new Argument(
    "<draft>",
    "a Word, PDF, Markdown, text, USPTO XML or HUPD JSON file, or - for text on standard input",
  );
}

export function disableOption(): Option {
  return new Option("--disable <rules>", `switch rules off: ${Object.keys(RULES).join(", ")}`).argParser(list);
}

export async function draftFrom(argument: string): Promise<DraftSource> {
  if (argument !== "-") return argument;
  let text = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    text += chunk;
    if (text.length > DRAFT_LIMITS.characters) throw tooLarge("The text", "characters");
  }
  return { text };
}
