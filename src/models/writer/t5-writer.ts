// T5, which writes one text from another. Saved, it is a folder that transformers opens.
import { join } from "node:path";
import type { Tokenizer } from "tokenizers";
import { selectTexts, type Texts, textsOf } from "../../features/texts.js";
import type { OpenRequest, T5Spec } from "../../neural/messages.js";
import { type Monitor, startStep } from "../../progress.js";
import { resolveBackbone } from "../../runtime/hub.js";
import { type NetworkHost, withHost } from "../../runtime/process.js";
import type { FitContext, ModelSettings, RunContext } from "../model.js";
import {
  type BackboneFiles,
  parseTokenizer,
  readBackboneFiles,
  writeBackboneFiles,
} from "../network/backbone-files.js";
import type { RecipeDefaults } from "../network/kind.js";
import { startsOf } from "../network/text-starts.js";
import { packTokens, spoolRows } from "../network/token-rows.js";
import { type Learned, recipeOf, runPhases, summaryOf } from "../network/training-phases.js";
import { parseT5Config } from "./t5-config.js";

const BACKBONE = "google-t5/t5-small";
// The paper's.
const PREFIX = "summarize: ";
const SOURCE_TOKENS = 1024;
/** Room for 150 words. The paper's 128 cuts most abstracts short. */
const TARGET_TOKENS = 256;
const BEAMS = 4;
/** Claims repeat long phrases rightly, so only a repeat long enough to be a loop is forbidden. */
const NO_REPEAT = 20;
const CHUNK_ROWS = 512;

/** A small cohort gives few steps, and needs them longer than the paper's 5e-5 at batch 32. */
function defaultsFor(rows: number): RecipeDefaults {
  const pace = rows < 20_000 ? { batchSize: 8, lr: 5e-4 } : { batchSize: 32, lr: 2e-4 };
  return { ...pace, epochs: 3, patience: 2, headLr: 0, weightDecay: 0.01, schedule: "linear", maxGradientNorm: 1 };
}

export interface Pairs {
  sources: Texts;
  targets: Texts;
}

interface Opened {
  host: NetworkHost;
  files: BackboneFiles;
  tokenizer: Tokenizer;
  opening: OpenRequest & { spec: T5Spec };
  settings: ModelSettings;
  precision: RunContext["precision"];
}

export class T5Writer implements AsyncDisposable {
  readonly #own: Opened;
  readonly #sourceTokens: number;

  private constructor(own: Opened) {
    this.#own = own;
    this.#sourceTokens = own.settings.maxTokens ?? SOURCE_TOKENS;
  }

  /** With the weights of a `saved` folder, or else those that the settings name. */
  static open(settings: ModelSettings, context: RunContext, saved?: string): Promise<T5Writer> {
    return withHost(context, async (host) => {
      const weights = saved !== undefined || !settings.fromScratch;
      const folder = saved ?? (await resolveBackbone(settings.backbone ?? BACKBONE, context, { weights }));
      const files = await readBackboneFiles(folder);
      const spec = parseT5Config(files.get("config.json") ?? "", join(folder, "config.json"));
      const needs = { vocabulary: spec.vocabulary, specialTokens: 1 };
      const tokenizer = await parseTokenizer(files.get("tokenizer.json") ?? "", needs, join(folder, "tokenizer.json"));
      const source = weights ? { kind: "backbone" as const, folder } : undefined;
      const opening = { spec, seed: settings.seed, device: context.device, weights: source };
      await host.call("open", opening, { signal: context.signal });
      return new T5Writer({
        host,
        files,
        tokenizer,
        opening,
        settings,
        precision: context.precision ?? settings.precision,
      });
    });
  }

  async fit(train: Pairs, validation: Pairs, context: FitContext): Promise<Learned> {
    const { host, opening, settings } = this.#own;
    const spool = (side: keyof Pairs, prefix: string, limit: number): ReturnType<typeof spoolRows> => {
      const batches = this.#batches([train[side], validation[side]], prefix, limit, context);
      return spoolRows(batches, join(context.folder, `${side}.bin`), context);
    };
    const sources = await spool("sources", PREFIX, this.#sourceTokens);
    const targets = await spool("targets", "", TARGET_TOKENS);
    const trainCount = train.sources.lengths.length;
    const recipe = recipeOf(defaultsFor(trainCount), settings);
    const result = await runPhases(
      { recipe, trainCount, rowCount: sources.lengths.length },
      context,
      async (run, options) => {
        await host.call("open", opening, options);
        return host.call("trainWriter", { ...run, sources, targets }, options);
      },
    );
    return summaryOf(result, recipe, this.#sourceTokens);
  }

  async write(texts: readonly string[], monitor: Monitor): Promise<string[]> {
    const { host, tokenizer, settings, precision } = this.#own;
    const report = startStep(monitor, "Writing", "applications", texts.length);
    const sources = packTokens(await this.#tokenize(textsOf(texts), PREFIX, this.#sourceTokens));
    const decoding = {
      beams: settings.beams ?? BEAMS,
      maxTokens: TARGET_TOKENS,
      lengthPenalty: 1,
      noRepeat: NO_REPEAT,
    };
    const written = await host.call(
      "write",
      { sources, decoding, precision },
      { signal: monitor.signal, onEvent: (event) => event.type === "scored" && report(event.rows) },
    );
    return tokenizer.decodeBatch(written, true);
  }

  async save(folder: string): Promise<void> {
    const { host, files, opening } = this.#own;
    await host.call("save", { folder });
    await writeBackboneFiles(folder, files, { tie_word_embeddings: opening.spec.tied });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#own.host[Symbol.asyncDispose]();
  }

  async #tokenize(texts: Texts, prefix: string, limit: number): Promise<{ ids: number[] }[]> {
    const prefixes = Array.from(texts.lengths, () => prefix);
    const rows = await startsOf(this.#own.tokenizer, texts, prefixes, limit, (encoding) => encoding.getIds());
    return rows.map((ids) => ({ ids: [...ids.slice(0, limit - 1), this.#own.opening.spec.endId] }));
  }

  async *#batches(parts: Texts[], prefix: string, limit: number, monitor: Monitor): AsyncIterable<{ ids: number[] }[]> {
    for (const texts of parts) {
      const rows = [...texts.lengths.keys()];
      const report = startStep(monitor, "Tokenizing", "texts", rows.length);
      for (let start = 0; start < rows.length; start += CHUNK_ROWS) {
        yield await this.#tokenize(selectTexts(texts, rows.slice(start, start + CHUNK_ROWS)), prefix, limit);
        report(Math.min(rows.length, start + CHUNK_ROWS));
      }
    }
  }
}
