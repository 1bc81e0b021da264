// The installed runtime is one small manifest in the user's cache that says which libtorch to use.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { PatentlabError } from "../errors.js";
import type { Monitor } from "../progress.js";
import { replaceJson } from "../workspace/durable.js";
import { cacheFolder } from "../workspace/paths.js";
import { compileAddon } from "./compile.js";
import { isSupported, type Libtorch, libtorchIn, OLDEST_PYTORCH, preloadFor } from "./libtorch.js";

const FORMAT_VERSION = 1;

const manifestSchema = z.object({
  version: z.literal(FORMAT_VERSION),
  source: z.enum(["from", "python", "conda", "pip"]),
  folder: z.string(),
  indexUrlHash: z.string().optional(),
});

/** Where the libtorch in use came from, and where it lies. */
export type Installation = Omit<z.infer<typeof manifestSchema>, "version">;

export interface Runtime {
  /** What a process must have in its environment, from its start, to load the binding. */
  env: Record<string, string>;
}

export const runtimeFolder = (): string => join(cacheFolder(), "runtime");

export const bindingsFolder = (): string => join(runtimeFolder(), "bindings");

const manifestFile = (): string => join(runtimeFolder(), "runtime.json");

const needsInstall = (cause: string): PatentlabError =>
  new PatentlabError("runtime", `${cause} Run \`patentlab runtime install\`.`);

export function isRuntimeInstalled(): boolean {
  return existsSync(manifestFile());
}

export function requireSupportedSystem(platform: NodeJS.Platform = process.platform): void {
  if (platform === "linux" || platform === "darwin") return;
  const remedy = platform === "win32" ? "Run patentlab and `patentlab runtime install` inside WSL, or use" : "Use";
  throw new PatentlabError("runtime", `Neural models run on Linux and macOS. ${remedy} a model that needs no runtime.`);
}

function parseManifest(text: string): Installation | undefined {
  try {
    return manifestSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** What is installed. Throws, naming the remedy, unless it is still there and recent enough. */
export function readInstallation(): Installation & Libtorch {
  requireSupportedSystem();
  if (!isRuntimeInstalled()) throw needsInstall("Neural models need a runtime, and none is installed.");
  const installation = parseManifest(readFileSync(manifestFile(), "utf8"));
  if (!installation) throw needsInstall(`${manifestFile()} is damaged, or from a newer patentlab.`);
  const libtorch = libtorchIn(installation.folder);
  if (!libtorch) throw needsInstall(`The neural runtime used the PyTorch in ${installation.folder}, which is gone.`);
  if (!isSupported(libtorch)) {
    throw needsInstall(`The PyTorch in ${libtorch.folder} is now ${libtorch.version}, older than ${OLDEST_PYTORCH}.`);
  }
  return { ...installation, ...libtorch };
}

export function writeInstallation({ source, folder, indexUrlHash }: Installation): Promise<void> {
  return replaceJson(manifestFile(), { version: FORMAT_VERSION, source, folder, indexUrlHash });
}

export async function runtimeFor(libtorch: Libtorch, monitor: Monitor): Promise<Runtime> {
  const binding = await compileAddon(libtorch, bindingsFolder(), monitor);
  return { env: { PATENTLAB_BINDING: binding, ...preloadFor(libtorch) } };
}

/** The installed runtime. The binding is compiled again if patentlab or PyTorch has changed since. */
export async function findRuntime(monitor: Monitor = {}): Promise<Runtime> {
  return runtimeFor(readInstallation(), monitor);
}
