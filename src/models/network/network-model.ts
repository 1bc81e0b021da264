import { PatentlabError } from "../../errors.js";
import { type Inputs, selectInputs } from "../../features/inputs.js";
import type { ClassifierSpec, Precision, Rows } from "../../neural/messages.js";
import { type Monitor, startStep } from "../../progress.js";
import type { NetworkHost } from "../../runtime/process.js";
import type { ExplainOptions, Explanation, Model, WordWeight } from "../model.js";
import { contributionsOf, strongestWords } from "./contributions.js";
import { type Description, writeDescription } from "./description.js";
import type { TextInput } from "./kind.js";
import { encodeMetadata, fieldSpecsOf } from "./metadata.js";
import { inChunks, noTokens, packTokens } from "./token-rows.js";

/** SmoothGrad draws the same noise each time, so that an explanation can be repeated. */
const NOISE_SEED = 0;

export function specOf({ columns, ...sizes }: Description, text: TextInput | undefined): ClassifierSpec {
  return { kind: "classifier", ...sizes, text: text?.spec ?? null, fields: fieldSpecsOf(columns) };
}

/** A network that is open in a neural process, and how applications reach it. It owns its host. */
export class NetworkModel implements Model {
  details: Model["details"];
  history: Model["history"];
  readonly topWords: Model["topWords"];
  readonly #host: NetworkHost;
  readonly #description: Description;
  readonly #text: TextInput | undefined;
  readonly #precision: Precision | undefined;

  constructor(host: NetworkHost, description: Description, text: TextInput | undefined, precision?: Precision) {
    this.#host = host;
    this.#description = description;
    this.#text = text;
    this.#precision = precision;
    // With metadata an MLP follows, and a word has no weight of its own.
    const words = description.columns.length === 0 ? text?.additiveWords : undefined;
    this.topWords = words && ((label, count) => this.#topWords(words, label, count));
  }

  async #rowsOf(inputs: Inputs): Promise<Rows> {
    return {
      tokens: this.#text ? packTokens(await this.#text.tokenize(inputs)) : noTokens(inputs.filings.length),
      fields: encodeMetadata(this.#description.columns, inputs.filings),
    };
  }

  async predict(inputs: Inputs, monitor: Monitor = {}): Promise<Float64Array> {
    const { classCount } = this.#description;
    const scores = new Float64Array(inputs.filings.length * classCount);
    const advance = startStep(monitor, "Scoring", "applications", inputs.filings.length);
    let done = 0;
    for (const chunk of inChunks(inputs)) {
      const own = await this.#host.call(
        "predict",
        { rows: await this.#rowsOf(chunk), precision: this.#precision },
        { signal: monitor.signal, onEvent: (event) => event.type === "scored" && advance(done + event.rows) },
      );
      if (own.some(Number.isNaN)) {
        throw new PatentlabError("runtime", "The network's scores are not numbers. Train it again with a lower --lr.");
      }
      scores.set(own, done * classCount);
      done += chunk.filings.length;
    }
    return scores;
  }

  async explain(
    inputs: Inputs,
    { label, method = "integrated-gradients", ...monitor }: ExplainOptions,
  ): Promise<Explanation> {
    const input = selectInputs(inputs, [0]);
    const spellings = (await this.#text?.spell(input)) ?? [];
    const advance = startStep(monitor, "Explaining", "passes");
    const attributions = await this.#host.call(
      "attribute",
      {
        rows: await this.#rowsOf(input),
        fixed: spellings.map((word) => (word ? 0 : 1)),
        label,
        method,
        seed: NOISE_SEED,
      },
      { signal: monitor.signal, onEvent: (event) => event.type === "attributing" && advance(event.passes) },
    );
    const { baseline, score } = attributions;
    const contributions = contributionsOf(attributions, spellings, this.#description.columns, input.filings[0]!);
    return { method, baseline, score, contributions };
  }

  async #topWords(words: readonly string[], label: number, count: number): Promise<WordWeight[]> {
    const tokens = packTokens([...words.map((_, id) => [id]), []].map((ids) => ({ ids })));
    const scores = await this.#host.call("predict", {
      rows: { tokens, fields: new Float32Array() },
      precision: "fp32",
    });
    return strongestWords(words, scores, label, count);
  }

  async save(folder: string): Promise<void> {
    await this.#host.call("save", { folder });
    await this.#text?.save(folder, this.#description.classCount);
    await writeDescription(folder, this.#description);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#host[Symbol.asyncDispose]();
  }
}
