// The folder of a run under way: its recipe, its checkpoints, and the model while it is being written.

import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { PatentlabError } from "../errors.js";
import { flagOf } from "../validate.js";
import { replaceJson } from "../workspace/durable.js";
import { readStored } from "../workspace/stored.js";
import { type Recipe, recipeSchema } from "./train-options.js";

const runSchema = z.object({ version: z.literal(1), recipe: recipeSchema, examples: z.string() });

export class TrainingRun {
  readonly #name: string;
  readonly #folder: string;
  readonly #file: string;
  /** Kept when the run is stopped. */
  readonly checkpoints: string;
  /** Emptied whenever the run starts or ends. */
  readonly scratch: string;

  constructor(runs: string, name: string) {
    this.#name = name;
    this.#folder = join(runs, name);
    this.#file = join(this.#folder, "run.json");
    this.checkpoints = join(this.#folder, "checkpoints");
    this.scratch = join(this.#folder, "scratch");
  }

  hasBegun(): boolean {
    return existsSync(this.#file);
  }

  /** Whether there is work here that starting again would lose. */
  async hasCheckpoint(): Promise<boolean> {
    if (!this.hasBegun() || !existsSync(this.checkpoints)) return false;
    const entries = await readdir(this.checkpoints, { recursive: true, withFileTypes: true });
    return entries.some((entry) => entry.isFile());
  }

  /** The recipe that the run began with. Whatever `asked` gives must agree with it. */
  async savedRecipe(asked: Recipe): Promise<Recipe> {
    const { recipe } = await readStored(this.#file, runSchema);
    for (const option of Object.keys(asked) as (keyof Recipe)[]) {
      if (isDeepStrictEqual(asked[option], recipe[option]) || isDeepStrictEqual(asked[option], {})) continue;
      const what = option === "cohort" ? "cohort" : flagOf(option);
      throw new PatentlabError(
        "usage",
        `The run "${this.#name}" began with another ${what}. Leave that out to resume, or start again with --force.`,
      );
    }
    return recipe;
  }

  async prepare(): Promise<void> {
    await rm(this.scratch, { recursive: true, force: true });
    for (const folder of [this.scratch, this.checkpoints]) await mkdir(folder, { recursive: true });
  }

  /** Records what is being learned, so that checkpoints can be resumed. `examples` is a hash of the rows. */
  async begin(recipe: Recipe, examples: string): Promise<void> {
    if (!this.hasBegun()) {
      await replaceJson(this.#file, { version: 1, recipe, examples });
    } else if ((await readStored(this.#file, runSchema)).examples !== examples) {
      throw new PatentlabError(
        "input",
        `The cohort of the run "${this.#name}" has changed since it began. Start again with --force.`,
      );
    }
  }

  /** Cleans up after a failure. A run that has a checkpoint, or was only `stopped`, is kept; returns whether it was. */
  async suspend(stopped: boolean): Promise<boolean> {
    const resumable = (stopped && this.hasBegun()) || (await this.hasCheckpoint());
    await rm(resumable ? this.scratch : this.#folder, { recursive: true, force: true });
    return resumable;
  }

  async remove(): Promise<void> {
    await rm(this.#folder, { recursive: true, force: true });
  }
}
