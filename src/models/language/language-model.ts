// An encoder that guesses masked tokens. Saved, it is a folder that transformers opens and that --backbone takes.
import { join } from "node:path";
import { PatentlabError } from "../../errors.js";
import type { Inputs } from "../../features/inputs.js";
import { plural } from "../../format.js";
import type { MaskedLanguageSpec, OpenRequest, TokenScores } from "../../neural/messages.js";
import { type Monitor, note, startStep } from "../../progress.js";
import { resolveBackbone } from "../../runtime/hub.js";
import { type NetworkHost, withHost } from "../../runtime/process.js";
import { ENCODERS, type EncoderName } from "../encoder/backbones.js";
import { type EncoderFiles, readEncoder } from "../encoder/encoder-input.js";
import type { FitContext, ModelSettings, RunContext } from "../model.js";
import { writeBackboneFiles } from "../network/backbone-files.js";
import type { RecipeDefaults } from "../network/kind.js";
import { inChunks, packTokens, spoolRows } from "../network/token-rows.js";
import { type Learned, recipeOf, runPhases, summaryOf } from "../network/training-phases.js";
import { allWindows, type Window, windowsOf } from "./windows.js";

/** How a user marks the token to be guessed, whichever the tokenizer's own mark is. */
export const MASK = /\[MASK\]|<mask>/g;

/** Whole descriptions are long, so few are tokenized at once. */
const CHUNK_ROWS = 32;
const GUESSES = 5;
/** To score every token, each pass hides one in this many, which is near the share that training hides. */
const PASSES = 7;

// The paper's rate.
const DEFAULTS: RecipeDefaults = {
  epochs: 3,
  patience: 2,
  batchSize: 16,
  lr: 1e-4,
  headLr: 0,
  weightDecay: 0.01,
  schedule: "linear",
  maxGradientNorm: 1,
};

export interface TokenGuess {
  token: string;
  probability: number;
}

export interface TokenSurprise extends TokenGuess {
  /** Its place among the text's tokens. */
  place: number;
  /** What the model would have put there. */
  expected: TokenGuess;
}

export class LanguageModel implements AsyncDisposable {
  readonly #host: NetworkHost;
  readonly #encoder: EncoderFiles;
  readonly #precision: RunContext["precision"];
  readonly #opening: OpenRequest & { spec: MaskedLanguageSpec };

  private constructor(
    host: NetworkHost,
    encoder: EncoderFiles,
    opening: OpenRequest & { spec: MaskedLanguageSpec },
    precision: RunContext["precision"],
  ) {
    this.#precision = precision;
    this.#host = host;
    this.#encoder = encoder;
    this.#opening = opening;
  }

  /** With the weights of a `saved` folder, or else those that the settings name. */
  static open(name: EncoderName, settings: ModelSettings, context: RunContext, saved?: string): Promise<LanguageModel> {
    return withHost(context, async (host) => {
      const { backbone, variant } = ENCODERS[name];
      const weights = saved !== undefined || !settings.fromScratch;
      const folder = saved ?? (await resolveBackbone(settings.backbone ?? backbone, context, { weights }));
      const encoder = await readEncoder(folder, settings.maxTokens, variant);
      const { tokenizer } = encoder.subwords;
      const maskId = tokenizer.tokenToId("[MASK]") ?? tokenizer.tokenToId("<mask>");
      if (maskId === null || JSON.parse(encoder.files.get("config.json")!).tie_word_embeddings === false) {
        const fault = maskId === null ? "has no mask token" : "does not tie its head to its word embeddings";
        throw new PatentlabError("input", `${folder} ${fault}. Give --backbone another masked language model.`);
      }
      const opening = {
        spec: { kind: "masked-language" as const, encoder: encoder.spec, maskId },
        seed: settings.seed,
        device: context.device,
        weights: weights ? { kind: "backbone" as const, folder } : undefined,
      };
      await host.call("open", opening, { signal: context.signal });
      return new LanguageModel(host, encoder, opening, context.precision ?? settings.precision);
    });
  }

  async fit(train: Inputs, validation: Inputs, settings: ModelSettings, context: FitContext): Promise<Learned> {
    const { subwords, maxTokens, spec } = this.#encoder;
    const report = startStep(context, "Tokenizing", "applications", train.filings.length + validation.filings.length);
    let [trainCount, done] = [0, 0];
    async function* batches(): AsyncIterable<Window[]> {
      for (const part of [train, validation]) {
        for (const chunk of inChunks(part, CHUNK_ROWS)) {
          const windows = await allWindows(chunk, subwords, maxTokens);
          if (part === train) trainCount += windows.length;
          done += chunk.filings.length;
          report(done);
          yield windows;
        }
      }
    }
    const tokens = await spoolRows(batches(), join(context.folder, "tokens.bin"), context);
    if (trainCount === 0)
      throw new PatentlabError("input", "The texts to learn from hold no token. Choose other --text.");
    note(context, `The texts to train on make ${plural(trainCount, "window")} of up to ${maxTokens} tokens.`);
    const recipe = recipeOf({ ...DEFAULTS, gradientCheckpointing: spec.family === "longformer" }, settings);
    const result = await runPhases(
      { recipe, trainCount, rowCount: tokens.lengths.length },
      context,
      async (run, options) => {
        await this.#host.call("open", this.#opening, options);
        return this.#host.call("trainMasked", { ...run, tokens }, options);
      },
    );
    return summaryOf(result, recipe, maxTokens);
  }

  /** By application, over all of its windows. */
  async score(inputs: Inputs, monitor: Monitor): Promise<TokenScores> {
    const { subwords, maxTokens } = this.#encoder;
    const rows = inputs.filings.length;
    const totals = { losses: new Float64Array(rows), counts: new Int32Array(rows), hits: new Int32Array(rows) };
    const report = startStep(monitor, "Scoring", "applications", rows);
    let done = 0;
    for (const chunk of inChunks(inputs, CHUNK_ROWS)) {
      const windows = await allWindows(chunk, subwords, maxTokens);
      const scores = await this.#host.call(
        "scoreMasked",
        { tokens: packTokens(windows), precision: this.#precision },
        { signal: monitor.signal },
      );
      for (const key of ["losses", "counts", "hits"] as const) {
        for (const [i, { row }] of windows.entries()) totals[key][done + row]! += scores[key][i]!;
      }
      done += chunk.filings.length;
      report(done);
    }
    return totals;
  }

  /** The likeliest tokens for each mask in a text, in order. */
  async fill(text: string, { signal }: Monitor): Promise<TokenGuess[][]> {
    const { maskId } = this.#opening.spec;
    const windows = await this.#windows(text.replace(MASK, this.#encoder.subwords.tokenizer.idToToken(maskId)!));
    const masked = windows.filter(({ ids }) => ids.includes(maskId));
    const hidden = masked.map(({ ids }) => [...ids.keys()].filter((place) => ids[place] === maskId));
    const guesses = await this.#host.call("guess", { tokens: packTokens(masked), hidden, count: GUESSES }, { signal });
    return Promise.all(
      guesses.map(({ ids, logProbabilities }) =>
        Promise.all(ids.map((id, i) => this.#guess(id, logProbabilities[i]!))),
      ),
    );
  }

  /** How likely the model finds each token of a text when that token is hidden. */
  async surprises(text: string): Promise<TokenSurprise[]> {
    const passes = (await this.#windows(text)).flatMap((window) =>
      Array.from({ length: Math.min(PASSES, window.ids.length - 2) }, (_, pass) => ({
        ...window,
        hidden: [...window.ids.keys()].slice(1, -1).filter((place) => (place - 1) % PASSES === pass),
      })),
    );
    const hidden = passes.map((pass) => pass.hidden);
    const guesses = await this.#host.call("guess", { tokens: packTokens(passes), hidden, count: 1 });
    const tokens = passes.flatMap(({ ids, start, hidden }) =>
      hidden.map((at) => ({ id: ids[at]!, place: start + at - 1 })),
    );
    return Promise.all(
      guesses.map(async ({ ids, logProbabilities, own }, i) => ({
        ...(await this.#guess(tokens[i]!.id, own)),
        place: tokens[i]!.place,
        expected: await this.#guess(ids[0]!, logProbabilities[0]!),
      })),
    );
  }

  async save(folder: string): Promise<void> {
    await this.#host.call("save", { folder });
    await writeBackboneFiles(folder, this.#encoder.files);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#host[Symbol.asyncDispose]();
  }

  async #windows(text: string): Promise<Window[]> {
    const { subwords, maxTokens } = this.#encoder;
    const encoding = await subwords.tokenizer.encode(text, null, { addSpecialTokens: false });
    return windowsOf(encoding.getIds(), 0, subwords, maxTokens);
  }

  async #guess(id: number, logProbability: number): Promise<TokenGuess> {
    const token = await this.#encoder.subwords.tokenizer.decode([id], false);
    return { token: token.trim(), probability: Math.exp(logProbability) };
  }
}
