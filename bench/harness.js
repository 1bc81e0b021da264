// What the suites share: the real records, child processes, and runs in alternation.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";

/** The share of their full size that the large suites run at, as in `PATENTLAB_BENCH_SCALE=0.1`. */
export const SCALE = Number(process.env.PATENTLAB_BENCH_SCALE ?? 1);

export function dataPath(...parts) {
  if (!process.env.PATENTLAB_DATA) throw new Error("Set PATENTLAB_DATA to the folder of real records.");
  return resolve(process.env.PATENTLAB_DATA, ...parts);
}

/** The records of one of the real JSON Lines files. */
export function readRecords(name) {
  const bytes = readFileSync(dataPath(name));
  const lines = (name.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

export const gigabytes = (bytes) => `${(bytes / 1e9).toFixed(2)} GB`;

export const withInterval = ({ value, low, high }) => `${value.toFixed(3)} (${low.toFixed(3)} to ${high.toFixed(3)})`;

/** Runs `work` with a folder that is removed afterwards. */
export async function withFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), "patentlab-bench-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function lastJsonLine(program, script, args) {
  const path = fileURLToPath(new URL(script, import.meta.url));
  const { stdout } = await promisify(execFile)(program, [path, ...args.map(String)], { maxBuffer: 2 ** 28 });
  return JSON.parse(stdout.trim().split("\n").at(-1));
}

/** Runs bench/peers/NAME.py with `$PYTHON`, and returns the JSON that it prints last. */
export const python = (name, ...args) => lastJsonLine(process.env.PYTHON ?? "python3", `peers/${name}.py`, args);

/** Runs bench/ours/NAME.js in a process of its own, and returns the JSON that it prints last. */
export const node = (name, ...args) => lastJsonLine(process.execPath, `ours/${name}.js`, args);

/** Runs the command, and returns the JSON that it prints. */
export async function command(workspace, ...args) {
  const main = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
  const run = promisify(execFile)(process.execPath, [main, "-w", workspace, "--json", ...args], { maxBuffer: 2 ** 28 });
  return JSON.parse((await run).stdout);
}

/** The object that `work` gives, with the `seconds` that it took. */
export async function timed(work) {
  const started = performance.now();
  return { ...(await work()), seconds: (performance.now() - started) / 1000 };
}

/** A command's last result, with the median `seconds` of five runs from start to exit. */
export async function timeCommand(workspace, ...args) {
  const runs = [];
  for (let run = 0; run < 5; run++) runs.push(await timed(() => command(workspace, ...args)));
  return { ...runs.at(-1), seconds: median(runs.map(({ seconds }) => seconds)) };
}

/** A folder that takes minutes to `fill`, and so is kept under node_modules/.cache. It is to be read only. */
export async function keptFolder(name, fill) {
  const folder = fileURLToPath(new URL(`../node_modules/.cache/patentlab/${name}`, import.meta.url));
  if (existsSync(folder)) return folder;
  const unfinished = `${folder}.new`;
  rmSync(unfinished, { recursive: true, force: true });
  mkdirSync(unfinished, { recursive: true });
  await fill(unfinished);
  renameSync(unfinished, folder);
  return folder;
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Runs the contenders in turn, `rounds` times, and returns the median of each figure that each one reports. */
export async function alternate(contenders, rounds = Number(process.env.ROUNDS ?? 3)) {
  const runs = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, measure] of Object.entries(contenders)) runs[name].push(await measure());
  }
  const medians = (results) =>
    Object.fromEntries(Object.keys(results[0]).map((key) => [key, median(results.map((result) => result[key]))]));
  return Object.fromEntries(Object.entries(runs).map(([name, results]) => [name, medians(results)]));
}

export function report(what, figure, target, met) {
  console.log(`  ${what}: ${figure} (target: ${target}, ${met ? "met" : "MISSED"})`);
}

export const percent = (share) => (100 * share).toFixed(1);

/** Writes records to a JSON Lines file in `folder`, and returns its path. */
export function writeRecords(folder, name, records) {
  const path = join(folder, `${name}.jsonl`);
  writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  return path;
}

/** Shows a long run's notes, such as each epoch's loss. */
export const onProgress = ({ type, message }) => type === "progress" || console.log(`    ${message}`);
