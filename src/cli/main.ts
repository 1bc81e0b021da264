#!/usr/bin/env node
import { CommanderError } from "commander";
import { hasCode, messageOf, PatentlabError } from "../errors.js";
import { printable } from "./output.js";
import { createProgram } from "./program.js";

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  return error instanceof PatentlabError && error.code === "usage" ? 2 : 1;
}

function describe(error: unknown): string {
  if (error instanceof PatentlabError) return error.message;
  if (hasCode(error, "ENOSPC", "EDQUOT", "EFBIG"))
    return `The disk is full (${messageOf(error)}). Free some space and run this again.`;
  if (error instanceof Error && "syscall" in error) return messageOf(error);
  return `${messageOf(error)} (run with --debug for details)`;
}

// A reader such as `head` may close the pipe early; that is no failure.
process.stdout.on("error", (error) => {
  if (!hasCode(error, "EPIPE")) throw error;
  process.exit(0);
});

const program = createProgram();
try {
  await program.parseAsync();
} catch (error) {
  // Commander has already printed its own errors.
  if (!(error instanceof CommanderError)) {
    console.error(program.opts().debug ? error : `error: ${printable(describe(error))}`);
  }
  process.exitCode = exitCodeOf(error);
}
