// A download goes into a new folder, and the manifest names it only after it has passed the doctor's check. So an
// install that fails or is interrupted leaves the earlier runtime as it was.
import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join, sep } from "node:path";
import { hasCode, PatentlabError } from "../errors.js";
import { type Monitor, note } from "../progress.js";
import { findCompiler } from "./compile.js";
import { examineRuntime, type RuntimeReport } from "./doctor.js";
import { downloadWithConda, downloadWithPip, findConda, findPython, hasGpu } from "./download-libtorch.js";
import { isSupported, type Libtorch, libtorchAt, libtorchOfPython, OLDEST_PYTORCH } from "./libtorch.js";
import {
  type Installation,
  readInstallation,
  requireSupportedSystem,
  runtimeFolder,
  writeInstallation,
} from "./locate.js";

const SOURCES = ["python", "conda", "pip"] as const;

export interface InstallRuntimeOptions extends Monitor {
  /** A PyTorch that you have: a Python, its environment, or a libtorch folder. Nothing is downloaded. */
  from?: string;
  /**
   * `python` uses the PyTorch of the `python3` on PATH, `conda` downloads conda-forge's CPU libtorch, and `pip`
   * PyTorch's wheel. Default: the first that is possible, leaving out `conda` where there is a GPU.
   */
  source?: (typeof SOURCES)[number];
  /** The package index that pip takes the wheel from, to choose a CPU, CUDA or ROCm build. Implies `source: "pip"`. */
  indexUrl?: string;
  /** Choose and download afresh, even if the installed runtime would do. */
  reinstall?: boolean;
}

function checkOptions({ from, source, indexUrl }: InstallRuntimeOptions): void {
  const refuse = (message: string): never => {
    throw new PatentlabError("usage", message);
  };
  if (source !== undefined && !SOURCES.includes(source)) refuse(`--source must be one of: ${SOURCES.join(", ")}.`);
  if (from === "") refuse("--from is empty. Give a Python, its environment, or a libtorch folder.");
  if (from && (source || indexUrl)) refuse("--from names a PyTorch that you have. Leave out --source and --index-url.");
  if (indexUrl === undefined) return;
  if (source && source !== "pip") refuse("--index-url is for --source pip.");
  if (!URL.canParse(indexUrl)) refuse("--index-url must be a full address, starting with https://.");
}

const hashOf = (url: string | undefined): string | undefined => url && createHash("sha256").update(url).digest("hex");

function currentInstallation(): (Installation & Libtorch) | undefined {
  try {
    return readInstallation();
  } catch (error) {
    if (error instanceof PatentlabError) return undefined;
    throw error;
  }
}

/** The installed runtime, if it is what these options ask for. */
function reusable({ from, source, indexUrl, reinstall }: InstallRuntimeOptions): (Installation & Libtorch) | undefined {
  const current = currentInstallation();
  if (!current || from || reinstall || source === "python") return undefined;
  if (!source && !indexUrl) return current;
  return current.source === (source ?? "pip") && current.indexUrlHash === hashOf(indexUrl) ? current : undefined;
}

async function obtain(options: InstallRuntimeOptions, folder: string): Promise<Installation & Libtorch> {
  const { from, indexUrl, source = indexUrl ? "pip" : undefined } = options;
  if (from) return { source: "from", ...(await libtorchAt(from, options)) };
  if (source === undefined || source === "python") {
    const python = findPython();
    const own = python && (await libtorchOfPython(python, options));
    if (own && isSupported(own)) return { source: "python", ...own };
    const lack = own ? `has PyTorch ${own.version}, older than ${OLDEST_PYTORCH}` : "has no PyTorch";
    const cause = python ? `${python} ${lack}.` : "There is no python3 on PATH.";
    if (source) throw new PatentlabError("runtime", `${cause} Leave out --source to download one.`);
    if (own) note(options, `${cause} It is left as it is.`);
  }
  if (source === "conda" || (!source && findConda() && !(findPython() && (await hasGpu(options))))) {
    return { source: "conda", ...(await downloadWithConda(folder, options)) };
  }
  return { source: "pip", indexUrlHash: hashOf(indexUrl), ...(await downloadWithPip(folder, indexUrl, options)) };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

/** Removes downloads that are neither in use nor being written: replaced, failed, or left by a killed install. */
function removeUnusedDownloads(ownFolder: string): void {
  for (const name of readdirSync(runtimeFolder())) {
    const pid = Number(name.match(/^libtorch-(\d+)-/)?.[1]);
    const folder = join(runtimeFolder(), name);
    if (!pid || (folder !== ownFolder && isRunning(pid))) continue;
    const inUse = `${currentInstallation()?.folder}${sep}`.startsWith(`${folder}${sep}`);
    if (!inUse) rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * Sets up the runtime that neural models need, in the user's cache, and checks it. It needs a C++20 compiler.
 *
 * @example
 * const { pytorch, devices } = await installRuntime({ from: "/opt/envs/ml" });
 */
export async function installRuntime(options: InstallRuntimeOptions = {}): Promise<RuntimeReport> {
  checkOptions(options);
  requireSupportedSystem();
  const current = reusable(options);
  if (current) {
    note(options, "A runtime is already installed. --reinstall replaces it.");
    return examineRuntime(current, options);
  }
  // Before a download of gigabytes, not after it.
  findCompiler();
  mkdirSync(runtimeFolder(), { recursive: true });
  const folder = join(runtimeFolder(), `libtorch-${process.pid}-${randomUUID().slice(0, 8)}`);
  try {
    const installation = await obtain(options, folder);
    const report = await examineRuntime(installation, options);
    await writeInstallation(installation);
    return report;
  } finally {
    removeUnusedDownloads(folder);
  }
}
