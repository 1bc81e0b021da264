import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { workspacePaths } from "../../workspace/paths.js";

export const WEIGHTS_FOLDER = "weights";

/** The full path of the weights that `name` means, if it is a folder or a saved network. A hub name stays as it is. */
export function backboneIn(workspace: string | undefined, name: string): string {
  const folders = [join(name, WEIGHTS_FOLDER), join(workspacePaths(workspace).models, name, WEIGHTS_FOLDER)];
  const saved = folders.find((folder) => existsSync(join(folder, "config.json")));
  return saved || existsSync(name) ? resolve(saved ?? name) : name;
}
