import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { workspacePaths } from "../../workspace/paths.js";

export const WEIGHTS_FOLDER = "weights";

/** The full path of the weights that `name` means, if it is a folder or a saved network. A hub name stays as it is. */
export function backboneIn(workspace: string | undefined, name: string): string {
  const folders = [join(name, WEIGHTS_FOLDER), join(workspacePaths(workspace).models, name, WEIGHTS_FOLDER)];
  const saved = folders.find((folder) => existsSync(join(folder, "config.json")));
  return saved || existsSync(name) ? resolve(saved ?? name) : name;
}

/** Changes when the weights behind a name do. Those of a hub name never do: see runtime/hub.ts. */
export function backboneStamp(workspace: string | undefined, name: string | undefined): string[] {
  const folder = name && backboneIn(workspace, name);
  if (!folder || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder).map(
    (file) => `${file} ${statSync(join(folder, file), { throwIfNoEntry: false })?.mtimeMs}`,
  );
}
