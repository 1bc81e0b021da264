// Finding PyTorch's C++ library in the places where users have it. A wheel's `torch` folder, a conda prefix and the
// libtorch archive all hold `include` and `lib`, so one description serves them all.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { PatentlabError } from "../errors.js";
import type { Monitor } from "../progress.js";
import { findProgram, runProgram } from "./programs.js";

export const OLDEST_PYTORCH = "2.11";

const VERSION_HEADERS = ["torch/headeronly/version.h", "torch/csrc/api/include/torch/version.h"];
// Finds the package without importing it, which takes seconds.
const WHERE_IS_TORCH = "import importlib.util as u; s = u.find_spec('torch'); print(s.origin if s else '')";

export interface Libtorch {
  /** The folder that holds `include` and `lib`. */
  folder: string;
  version: string;
}

export function libraryFile(folder: string, name: string): string {
  return join(folder, "lib", `lib${name}.${process.platform === "darwin" ? "dylib" : "so"}`);
}

/** The libtorch in exactly this folder, of whatever version. */
export function libtorchIn(folder: string): Libtorch | undefined {
  if (!existsSync(libraryFile(folder, "torch_cpu"))) return undefined;
  const headers = VERSION_HEADERS.map((header) => join(folder, "include", header)).filter((file) => existsSync(file));
  const text = headers.map((file) => readFileSync(file, "utf8")).join("\n");
  const parts = ["MAJOR", "MINOR", "PATCH"].map((part) => text.match(`#define TORCH_VERSION_${part} (\\d+)`)?.[1]);
  return parts.includes(undefined) ? undefined : { folder, version: parts.join(".") };
}

export function isSupported({ version }: Libtorch): boolean {
  return version.localeCompare(OLDEST_PYTORCH, "en", { numeric: true }) >= 0;
}

function requireSupported(libtorch: Libtorch): Libtorch {
  if (isSupported(libtorch)) return libtorch;
  throw new PatentlabError(
    "runtime",
    `${libtorch.folder}: PyTorch ${libtorch.version} is too old. Upgrade it to ${OLDEST_PYTORCH} or later, or run \`patentlab runtime install\` without --from.`,
  );
}

/** The PyTorch that this Python would import. */
export async function libtorchOfPython(python: string, monitor: Monitor): Promise<Libtorch | undefined> {
  // With the working folder off the path, a `torch` folder there is not mistaken for the package.
  const { ok, stdout } = await runProgram(python, ["-c", `import sys; del sys.path[0]; ${WHERE_IS_TORCH}`], monitor);
  return ok && stdout.trim() ? libtorchIn(dirname(stdout.trim())) : undefined;
}

/** The PyTorch that a user means by a Python, an environment, a `site-packages`, or a `torch` or libtorch folder. */
export async function libtorchAt(place: string, monitor: Monitor): Promise<Libtorch> {
  const path = resolve(place);
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const python = isFolder ? findProgram(join(path, "bin/python3"), join(path, "bin/python")) : findProgram(place, path);
  if (!existsSync(path) && !python) {
    throw new PatentlabError("not-found", `${place}: there is no such folder or Python. Check the path after --from.`);
  }
  const found =
    libtorchIn(path) ?? libtorchIn(join(path, "torch")) ?? (python && (await libtorchOfPython(python, monitor)));
  if (found) return requireSupported(found);
  throw new PatentlabError(
    "runtime",
    `${place}: found no PyTorch there. Give --from a Python or environment that has torch, or a libtorch folder with include/ and lib/.`,
  );
}

/**
 * A conda libtorch needs its own C++ library, newer than the system's. Node has loaded the system's before any addon
 * runs, so the newer one has to be named when the process starts.
 */
export function preloadFor({ folder }: Libtorch): Record<string, string> {
  const library = join(dirname(realpathSync(libraryFile(folder, "torch_cpu"))), "libstdc++.so.6");
  if (!existsSync(library)) return {};
  if (/[\s:]/.test(library)) {
    throw new PatentlabError(
      "runtime",
      `${library}: the system cannot preload a path with a space or colon. Set PATENTLAB_CACHE to a folder without one, or run \`patentlab runtime install --source pip\`.`,
    );
  }
  return { LD_PRELOAD: [library, process.env.LD_PRELOAD].filter(Boolean).join(":") };
}
