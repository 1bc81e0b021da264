// A saved model is a folder that appears whole, by a rename, and whose manifest holds the checksum of every other file.
import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { mkdir, open, readdir, rename, rm, writeFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import type * as z from "zod";
import { PatentlabError } from "../../errors.js";
import { workspacePaths } from "../../workspace/paths.js";
import { readStored } from "../../workspace/stored.js";
import { findTask } from "../registry.js";
import { type CommonInfo, commonSchema, filesSchema, MANIFEST_VERSION, type ModelInfo } from "./manifest.js";

export const MANIFEST_FILE = "manifest.json";
const NAME = /^[A-Za-z0-9][\w.-]{0,79}$/;

export class ModelFolder {
  readonly name: string;
  readonly path: string;
  readonly #models: string;
  /** Where the model being replaced waits. If the process dies just then, the model is still read from here. */
  readonly #replaced: string;

  constructor(workspace: string | undefined, name: string) {
    if (typeof name !== "string" || !NAME.test(name)) {
      throw new PatentlabError(
        "usage",
        `"${name}" cannot name a model. Use up to 80 letters, digits, dots, dashes and underscores.`,
      );
    }
    this.name = name;
    this.#models = workspacePaths(workspace).models;
    this.#replaced = join(this.#models, `.${name}.replaced`);
    const own = join(this.#models, name);
    this.path = !existsSync(own) && existsSync(this.#replaced) ? this.#replaced : own;
  }

  static async all(workspace: string | undefined): Promise<ModelFolder[]> {
    const { models } = workspacePaths(workspace);
    const entries = existsSync(models) ? await readdir(models, { withFileTypes: true }) : [];
    const names = entries
      .filter((entry) => !entry.isFile())
      .map(({ name }) => name.replace(/^\.(.+)\.replaced$/, "$1"));
    return [...new Set(names)]
      .filter((name) => NAME.test(name))
      .sort()
      .map((name) => new ModelFolder(workspace, name));
  }

  exists(): boolean {
    return existsSync(this.path);
  }

  assertExists(): void {
    if (this.exists()) return;
    throw new PatentlabError(
      "not-found",
      `There is no model called "${this.name}" in ${this.#models}. \`patentlab models\` lists them, and \`patentlab train\` makes one.`,
    );
  }

  #read<T>(schema: z.ZodType<T>): Promise<T> {
    this.assertExists();
    return readStored(join(this.path, MANIFEST_FILE), schema, MANIFEST_VERSION);
  }

  /** Reads the manifest alone. */
  async readInfo(): Promise<ModelInfo> {
    const common = await this.#read(commonSchema);
    const findings = await this.#read((await findTask(common.task)).findingsSchema);
    return { name: this.name, ...common, ...findings } as ModelInfo;
  }

  /** Reads the manifest and checks every file against it. */
  async open(): Promise<ModelInfo> {
    const { files } = await this.#read(filesSchema);
    const found = await checksums(this.path, (file) => Object.hasOwn(files, file));
    for (const [file, checksum] of Object.entries(files)) {
      if (found[file] === checksum) continue;
      const fault = found[file] ? "has changed" : "is missing";
      throw new PatentlabError(
        "storage",
        `The model "${this.name}" is damaged: ${join(this.path, file)} ${fault}. Restore it from a copy, or train it again.`,
      );
    }
    return this.readInfo();
  }

  /** Adds the manifest to the files in `staged`, and moves them into place. `contents` holds the task's findings too. */
  async commit(staged: string, contents: Omit<CommonInfo, "name">): Promise<ModelInfo> {
    const manifest = { version: MANIFEST_VERSION, ...contents, files: await checksums(staged, () => true) };
    await writeFile(join(staged, MANIFEST_FILE), `${JSON.stringify(manifest, null, 2)}\n`);
    for (const file of [...Object.keys(manifest.files), MANIFEST_FILE]) {
      await using handle = await open(join(staged, file), "r+");
      await handle.sync();
    }
    const own = join(this.#models, this.name);
    await mkdir(this.#models, { recursive: true });
    if (existsSync(own)) {
      await rm(this.#replaced, { recursive: true, force: true });
      await rename(own, this.#replaced);
    }
    await rename(staged, own);
    await rm(this.#replaced, { recursive: true, force: true });
    return { name: this.name, ...contents } as ModelInfo;
  }

  async remove(): Promise<void> {
    // By a rename first, so that a kill leaves no half of a model.
    const doomed = join(this.#models, ".removed");
    await mkdir(doomed, { recursive: true });
    for (const path of [this.#replaced, this.path]) {
      if (!existsSync(path)) continue;
      const own = join(doomed, this.name);
      await rm(own, { recursive: true, force: true });
      await rename(path, own);
      await rm(own, { recursive: true, force: true });
    }
  }
}

/** SHA-256 by path within `folder`. */
async function checksums(folder: string, wanted: (file: string) => boolean): Promise<Record<string, string>> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, "/"));
  const result: Record<string, string> = {};
  for (const file of files.filter(wanted).sort()) {
    const hash = createHash("sha256");
    await pipeline(createReadStream(join(folder, file), { highWaterMark: 2 ** 20 }), hash);
    result[file] = hash.digest("hex");
  }
  return result;
}
