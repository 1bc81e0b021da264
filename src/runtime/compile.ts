// Compiles an addon of native/ against a libtorch. The result is named after all that went into it, and gets its name only when
// complete, so processes that compile at once, or run different versions of patentlab, need no lock.
import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { PatentlabError } from "../errors.js";
import { packagePath } from "../package.js";
import { type Monitor, note } from "../progress.js";
import { type Libtorch, libraryFile } from "./libtorch.js";
import { findProgram, runProgram } from "./programs.js";

export function findCompiler(): string {
  const compiler = process.env.CXX ? findProgram(process.env.CXX) : findProgram("c++", "g++", "clang++");
  if (compiler) return compiler;
  const remedy =
    process.platform === "darwin" ? "`xcode-select --install`" : "`apt install g++` or `dnf install gcc-c++`";
  throw new PatentlabError(
    "runtime",
    process.env.CXX
      ? `CXX names "${process.env.CXX}", which is not a program. Point it at a C++20 compiler, or unset it.`
      : `The neural runtime needs a C++20 compiler, and there is none on PATH. Install one (${remedy}), or set CXX.`,
  );
}

/** One of the addons in native/. */
export interface Addon {
  /** Names it in messages. */
  title: string;
  sources: string;
  flags?: string[];
}

const BINDING: Addon = { title: "the binding", sources: packagePath("native/binding") };

function flagsFor({ folder }: Libtorch): string[] {
  return [
    // The last two let the kernels' loops be vectorized. Neither changes what is computed for NaN or infinity.
    ...["-std=c++20", "-O3", "-shared", "-fPIC", "-fvisibility=hidden", "-fopenmp-simd", "-fno-trapping-math"],
    ...["-isystem", join(folder, "include"), "-isystem", join(folder, "include/torch/csrc/api/include")],
    // Node supplies the N-API symbols. Nothing refers to libtorch itself, but it is what loads the CUDA kernels.
    ...(process.platform === "darwin" ? ["-undefined", "dynamic_lookup"] : ["-Wl,--no-as-needed"]),
    ...["torch", "torch_cpu", "c10"].map((name) => libraryFile(folder, name)),
    ...["-Xlinker", "-rpath", "-Xlinker", join(folder, "lib")],
  ];
}

/** The path of an addon for this libtorch, in `folder`. It is compiled unless it is there already. */
export async function compileAddon(
  libtorch: Libtorch,
  folder: string,
  monitor: Monitor,
  { title, sources, flags: ownFlags = [] }: Addon = BINDING,
): Promise<string> {
  const names = readdirSync(sources, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.(cpp|h)$/.test(name))
    .sort();
  const flags = [...flagsFor(libtorch), ...ownFlags];
  const recipe = JSON.stringify([process.arch, flags, names.map((name) => readFileSync(join(sources, name), "utf8"))]);
  const addon = join(
    folder,
    `${libtorch.version}-${createHash("sha256").update(recipe).digest("hex").slice(0, 16)}.node`,
  );
  if (existsSync(addon)) return addon;

  const compiler = findCompiler();
  note(monitor, `Compiling ${title} for PyTorch ${libtorch.version}. This happens once.`);
  mkdirSync(folder, { recursive: true });
  const partial = `${addon}.${randomUUID()}.partial`;
  const { include_dir: nodeHeaders } = createRequire(import.meta.url)("node-api-headers");
  // As one unit, so that PyTorch's headers are read once.
  const [main, ...others] = names.filter((name) => name.endsWith(".cpp")).map((name) => join(sources, name));
  const units = [main!, ...others.flatMap((file) => ["-include", file])];
  try {
    const { ok, complaint } = await runProgram(
      compiler,
      ["-I", nodeHeaders, ...units, "-I", sources, ...flags, "-o", partial],
      monitor,
    );
    if (!ok) {
      throw new PatentlabError(
        "runtime",
        `${compiler} could not compile ${title} for PyTorch ${libtorch.version} (${complaint}). It needs a C++20 compiler; set CXX to choose one.`,
      );
    }
    renameSync(partial, addon);
  } finally {
    rmSync(partial, { force: true });
  }
  return addon;
}
