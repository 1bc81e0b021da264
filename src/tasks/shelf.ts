import { stat } from "node:fs/promises";
import { join } from "node:path";
import { hasCode } from "../errors.js";
import type { RunContext } from "../models/model.js";
import { manifestPath } from "../search/manifest.js";
import { type WorkspaceOptions, workspacePaths } from "../workspace/paths.js";
import { MANIFEST_FILE, ModelFolder } from "./saved/model-folder.js";
import { type OpenModel, openModel } from "./saved/open-model.js";
import { openSearcher, type Searcher } from "./similar/searcher.js";

/** More than one review needs. */
const MOST_OPEN = 8;

/**
 * Keeps saved models and the index open between uses, and opens anew one that has been replaced on disk. What it hands
 * out may be closed by a later call, so its user does one piece of work at a time.
 */
export class Shelf implements AsyncDisposable {
  readonly #context: WorkspaceOptions & RunContext;
  /** By manifest, the least recently used first. */
  readonly #open = new Map<string, { stamp: string; item: AsyncDisposable }>();

  constructor(context: WorkspaceOptions & RunContext) {
    this.#context = context;
  }

  async model(name: string): Promise<OpenModel> {
    const { path } = new ModelFolder(this.#context.workspace, name);
    return this.#keep(join(path, MANIFEST_FILE), () => openModel({ ...this.#context, name }));
  }

  searcher(): Promise<Searcher> {
    const { index } = workspacePaths(this.#context.workspace);
    return this.#keep(manifestPath(index), () => openSearcher(this.#context));
  }

  /** Runs work that uses the shelf. If a neural process fails under it, everything is opened anew at its next use. */
  async use<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (hasCode(error, "runtime")) for (const entry of this.#open.values()) entry.stamp = "failed";
      throw error;
    }
  }

  async #keep<Item extends AsyncDisposable>(manifest: string, open: () => Promise<Item>): Promise<Item> {
    const stamp = await stat(manifest).then(
      ({ ino, mtimeMs }) => `${ino} ${mtimeMs}`,
      () => "missing",
    );
    if (this.#open.get(manifest)?.stamp !== stamp) await this.#close(manifest);
    const item = (this.#open.get(manifest)?.item as Item | undefined) ?? (await open());
    this.#open.delete(manifest);
    this.#open.set(manifest, { stamp, item });
    if (this.#open.size > MOST_OPEN) await this.#close(this.#open.keys().next().value!);
    return item;
  }

  async #close(manifest: string): Promise<void> {
    const entry = this.#open.get(manifest);
    this.#open.delete(manifest);
    await entry?.item[Symbol.asyncDispose]();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const manifest of [...this.#open.keys()]) await this.#close(manifest);
  }
}
