// The two ways of getting a libtorch for a user who has none. Each fills one folder and touches no environment of theirs.
import { mkdirSync, rmSync, statfsSync } from "node:fs";
import { dirname, join } from "node:path";
import { PatentlabError } from "../errors.js";
import { formatBytes } from "../format.js";
import { type Monitor, note, startStep, warn } from "../progress.js";
import { type Libtorch, libtorchIn, OLDEST_PYTORCH } from "./libtorch.js";
import { findProgram, runProgram } from "./programs.js";

const PROGRESS_INTERVAL_MS = 2000;

export const findConda = (): string | undefined => findProgram("micromamba", "mamba", "conda");

export const findPython = (): string | undefined => findProgram("python3");

/** Whether PyTorch's wheel could use a GPU here: Apple silicon, or an NVIDIA card that its driver lists. */
export async function hasGpu(monitor: Monitor): Promise<boolean> {
  if (process.platform === "darwin") return process.arch === "arm64";
  const smi = findProgram("nvidia-smi");
  return smi !== undefined && /^GPU /m.test((await runProgram(smi, ["-L"], monitor)).stdout);
}

function announce(what: string, bytes: number, folder: string, monitor: Monitor): void {
  note(monitor, `Installing ${what} into ${dirname(folder)}. It takes about ${formatBytes(bytes)} on disk.`);
  const { bavail, bsize } = statfsSync(dirname(folder));
  if (bavail * bsize < bytes) {
    warn(monitor, `Only ${formatBytes(bavail * bsize)} is free there. PATENTLAB_CACHE chooses another folder.`);
  }
}

async function runInstaller(
  program: string,
  args: readonly string[],
  monitor: Monitor,
  env?: Record<string, string>,
): Promise<void> {
  const report = startStep(monitor, "Installing PyTorch", "seconds so far");
  const started = Date.now();
  const timer = setInterval(() => report(Math.round((Date.now() - started) / 1000)), PROGRESS_INTERVAL_MS);
  const { ok, complaint } = await runProgram(program, args, monitor, env).finally(() => clearInterval(timer));
  if (ok) return;
  throw new PatentlabError(
    "runtime",
    `${program} could not install PyTorch (${complaint}). Check the connection and run this again, choose another --source, or give --from a PyTorch that you have.`,
  );
}

function installed(folder: string, program: string): Libtorch {
  const libtorch = libtorchIn(folder);
  if (libtorch) return libtorch;
  throw new PatentlabError("runtime", `${program} left no libtorch in ${folder}. Choose another --source.`);
}

export async function downloadWithConda(folder: string, monitor: Monitor): Promise<Libtorch> {
  const conda = findConda();
  if (!conda) {
    throw new PatentlabError("runtime", "Neither micromamba nor conda is on PATH. Install one, or use --source pip.");
  }
  announce("conda-forge's CPU libtorch", 1.3e9, folder, monitor);
  const spec = `libtorch[version='>=${OLDEST_PYTORCH}',build='cpu*']`;
  await runInstaller(
    conda,
    ["create", "-y", "-q", "-p", folder, "--override-channels", "-c", "conda-forge", spec],
    monitor,
  );
  return installed(folder, conda);
}

export async function downloadWithPip(
  folder: string,
  indexUrl: string | undefined,
  monitor: Monitor,
): Promise<Libtorch> {
  const python = findPython();
  if (!python) {
    throw new PatentlabError(
      "runtime",
      "There is no python3 on PATH to fetch PyTorch's wheel. Install Python or micromamba, or give --from a libtorch folder.",
    );
  }
  const withCuda = process.platform === "linux" && !/\/cpu\/?$/.test(indexUrl ?? "");
  announce(`PyTorch's wheel${withCuda ? " with its GPU libraries" : ""}`, withCuda ? 5.5e9 : 1e9, folder, monitor);
  // pip unpacks into the temporary folder first, which is often in memory and too small.
  const scratch = join(folder, "unpacking");
  mkdirSync(scratch, { recursive: true });
  await runInstaller(
    python,
    ["-m", "pip", "install", "--no-input", "--no-compile", "--target", folder, `torch>=${OLDEST_PYTORCH}`],
    monitor,
    {
      TMPDIR: scratch,
      PIP_REQUIRE_VIRTUALENV: "0",
      PIP_USER: "0",
      // Not an argument, which other users could read: the address may hold a password.
      ...(indexUrl && { PIP_INDEX_URL: indexUrl }),
    },
  );
  rmSync(scratch, { recursive: true, force: true });
  return installed(join(folder, "torch"), "pip");
}
