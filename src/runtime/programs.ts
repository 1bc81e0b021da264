// Running the programs that build the runtime: an installer, a compiler, the user's Python.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Monitor, throwIfCancelled } from "../progress.js";

const KEPT_CHARACTERS = 65_536;

export interface ProgramResult {
  ok: boolean;
  stdout: string;
  /** The one line that best says why it failed. */
  complaint: string;
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The first of these programs that is on PATH. A name with a slash is taken as a path. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => (name.includes("/") ? name : folders.map((folder) => join(folder, name))))
    .find(isExecutable);
}

function complaintIn(output: string): string | undefined {
  const lines = output.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
  return (lines.find((line) => /(error|critical)\b/i.test(line)) ?? lines.at(-1))?.slice(0, 400);
}

/** Runs a program to its end. When cancelled, it waits for the program to stop, so that its files can be removed. */
export async function runProgram(
  program: string,
  args: readonly string[],
  monitor: Monitor,
  env: Record<string, string> = {},
): Promise<ProgramResult> {
  throwIfCancelled(monitor);
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      output[stream] = (output[stream] + text).slice(-KEPT_CHARACTERS);
    });
  }
  const stop = (): void => {
    child.kill();
    // The program's own children may hold the pipes open.
    child.stdout.destroy();
    child.stderr.destroy();
  };
  monitor.signal?.addEventListener("abort", stop);
  const [code, signal] = await once(child, "close").finally(() => monitor.signal?.removeEventListener("abort", stop));
  throwIfCancelled(monitor);
  const complaint = complaintIn(output.stderr) ?? `it ended with ${signal ?? `exit code ${code}`}`;
  return { ok: code === 0, stdout: output.stdout, complaint };
}
