import { PatentlabError } from "../../errors.js";
import type { Inputs } from "../../features/inputs.js";
import type { ClassifierSpec, Precision, Rows } from "../../neural/messages.js";
import { type Monitor, startStep } from "../../progress.js";
import type { NeuralProcess } from "../../runtime/process.js";
import type { Explanation, Model } from "../model.js";
import { type Description, writeDescription } from "./description.js";
import type { TextInput } from "./kind.js";
import { encodeMetadata, fieldSpecsOf } from "./metadata.js";
import { inChunks, noTokens, packTokens } from "./token-rows.js";

export function specOf({ columns, ...sizes }: Description, text: TextInput | undefined): ClassifierSpec {
  return { ...sizes, text: text?.spec ?? null, fields: fieldSpecsOf(columns) };
}

/** A network that is open in a neural process, and how applications reach it. It owns the process. */
export class NetworkModel implements Model {
  details: Model["details"];
  history: Model["history"];
  readonly #process: NeuralProcess;
  readonly #description: Description;
  readonly #text: TextInput | undefined;
  readonly #precision: Precision;

  constructor(process: NeuralProcess, description: Description, text: TextInput | undefined, precision?: Precision) {
    this.#process = process;
    this.#description = description;
    this.#text = text;
    // In bf16 a score would depend, in its third digit, on the machine and on the rows beside it.
    this.#precision = precision === "bf16" ? "bf16" : "fp32";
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
      const own = await this.#process.call(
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

  async explain(): Promise<Explanation> {
    throw new PatentlabError("usage", "This network cannot explain its scores.");
  }

  async save(folder: string): Promise<void> {
    await this.#process.call("save", { folder });
    await this.#text?.save(folder, this.#description.classCount);
    await writeDescription(folder, this.#description);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#process[Symbol.asyncDispose]();
  }
}
