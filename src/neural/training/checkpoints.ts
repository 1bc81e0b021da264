// A run's state on disk. One file holds the weights, the optimizer and the place in the run, and is replaced by
// rename, so a kill at any moment leaves a whole checkpoint. The best epoch's weights lie beside it, and are removed
// only when a checkpoint that no longer needs them is in place. Rank 0 alone has these files.
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { PatentlabError } from "../../errors.js";
import { noGrad } from "../torch/autograd.js";
import type { Ranks } from "../torch/collectives.js";
import { fromBytes } from "../torch/create.js";
import type { Parameters } from "../torch/parameters.js";
import { readSafetensors, writeSafetensors } from "../torch/safetensors.js";
import { tidy } from "../torch/scope.js";
import type { Tensor } from "../torch/tensor.js";

const FORMAT_VERSION = 1;

const positionSchema = z.object({
  /** Steps taken. */
  step: z.int(),
  /** The summed loss of this epoch's rows so far. */
  epochLoss: z.number(),
  history: z.array(
    z.object({
      epoch: z.int(),
      trainLoss: z.number(),
      validation: z.object({ loss: z.number(), accuracy: z.number() }).nullable(),
    }),
  ),
  /** 0 until an epoch has ended. */
  bestEpoch: z.int(),
});

const recordSchema = z.object({ version: z.literal(FORMAT_VERSION), run: z.string(), position: positionSchema });

export type Position = z.infer<typeof positionSchema>;

function parseRecord(bytes: Uint8Array | undefined): z.infer<typeof recordSchema> | undefined {
  try {
    return recordSchema.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return undefined;
  }
}

export class Checkpoints {
  readonly file: string;
  readonly #folder: string;
  readonly #run: string;
  readonly #parameters: Parameters;
  readonly #state: ReadonlyMap<string, Tensor>;
  readonly #ranks: Ranks;

  /** `run` is a fingerprint of the data and the settings. A checkpoint with another one is refused. `state` is the optimizer's. */
  constructor(folder: string, run: string, parameters: Parameters, state: ReadonlyMap<string, Tensor>, ranks: Ranks) {
    if (ranks.leads) mkdirSync(folder, { recursive: true });
    this.file = join(folder, "checkpoint.safetensors");
    this.#folder = folder;
    this.#run = run;
    this.#parameters = parameters;
    this.#state = state;
    this.#ranks = ranks;
  }

  save(position: Position): void {
    if (!this.#ranks.leads) return;
    const record = Buffer.from(JSON.stringify({ version: FORMAT_VERSION, run: this.#run, position }));
    using bytes = fromBytes(record, "uint8", [record.length]);
    writeSafetensors(this.file, new Map([...this.#parameters.named(), ...this.#state, ["record", bytes]]));
    for (const name of readdirSync(this.#folder)) {
      const file = join(this.#folder, name);
      if (name.startsWith("best-") && file !== this.#bestFile(position.bestEpoch)) rmSync(file);
    }
  }

  /** Puts the weights and the optimizer back as they were saved, if they were. */
  restore(): Position | undefined {
    const position = this.#ranks.tell(this.#ranks.leads ? this.#read() : undefined);
    if (position) this.#ranks.share([...this.#parameters.list(), ...this.#state.values()]);
    return position;
  }

  #read(): Position | undefined {
    if (!existsSync(this.file)) return undefined;
    return noGrad(() => {
      const tensors = readSafetensors(this.file);
      const record = parseRecord(tensors.get("record")?.bytes());
      if (record?.run !== this.#run) {
        const fault = record ? "is from a run with other data or options" : "is damaged, or from another version";
        throw new PatentlabError("storage", `${this.file} ${fault}. Train without --resume to start again.`);
      }
      this.#parameters.load(tensors, this.file);
      // A run that goes on in float16, and did not begin in it, has no loss scale yet.
      for (const [name, tensor] of this.#state) tensor.copy_(tensors.get(name) ?? tensor);
      return record.position;
    });
  }

  saveBest(epoch: number): void {
    if (this.#ranks.leads) writeSafetensors(this.#bestFile(epoch), this.#parameters.named());
  }

  restoreBest(epoch: number): void {
    const file = this.#bestFile(epoch);
    if (this.#ranks.leads) tidy(() => this.#parameters.load(readSafetensors(file), file));
    this.#ranks.share(this.#parameters.list());
  }

  #bestFile(epoch: number): string {
    return join(this.#folder, `best-${epoch}.safetensors`);
  }
}
