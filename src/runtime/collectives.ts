// The addon for ranks. PyTorch's NCCL header needs CUDA's, which a wheel keeps in the packages beside it.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { PatentlabError } from "../errors.js";
import { packagePath } from "../package.js";
import { type Monitor, warn } from "../progress.js";
import { compileAddon } from "./compile.js";
import { type Libtorch, libraryFile } from "./libtorch.js";

function cudaHeaders({ folder }: Libtorch): string[] {
  const packages = dirname(folder);
  const nvidia = join(packages, "nvidia");
  const roots = [
    ...(existsSync(nvidia) ? readdirSync(nvidia).map((name) => join(nvidia, name)) : []),
    join(packages, "triton/backends/nvidia"),
    join(folder, "targets/x86_64-linux"),
    process.env.CUDA_HOME ?? "/usr/local/cuda",
  ];
  return roots.map((root) => join(root, "include")).filter((headers) => existsSync(headers));
}

/** The path of the addon. Where NCCL cannot be compiled in, Gloo carries the GPUs' tensors too. */
export async function compileCollectives(libtorch: Libtorch, folder: string, monitor: Monitor): Promise<string> {
  const addon = { title: "the collectives", sources: packagePath("native/collectives") };
  const libraries = ["torch_cuda", "c10_cuda"].map((name) => libraryFile(libtorch.folder, name));
  if (libraries.every((library) => existsSync(library))) {
    const flags = [
      "-DUSE_C10D_NCCL",
      ...cudaHeaders(libtorch).flatMap((path) => ["-isystem", path]),
      ...libraries,
      "-idirafter",
      join(addon.sources, "cuda"),
    ];
    try {
      return await compileAddon(libtorch, folder, monitor, { ...addon, flags });
    } catch (error) {
      if (!(error instanceof PatentlabError && error.code === "runtime")) throw error;
      warn(monitor, `Gloo takes the place of NCCL, and is slower. Set CUDA_HOME to CUDA's headers. ${error.message}`);
    }
  }
  return compileAddon(libtorch, folder, monitor, addon);
}
