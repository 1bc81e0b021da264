import { PatentlabError } from "../../errors.js";
import { noGrad } from "./autograd.js";
import { forgetPrepared } from "./inference.js";
import { tidy } from "./scope.js";
import { dispose, type Tensor } from "./tensor.js";

/** A network's trainable tensors, in float32 on one device, under dotted names such as `layers.0.output.weight`. */
export class Parameters implements Disposable {
  readonly device: string;
  readonly #prefix: string;
  readonly #all: Map<string, Tensor>;

  constructor(device: string = "cpu", prefix: string = "", all: Map<string, Tensor> = new Map()) {
    this.device = device;
    this.#prefix = prefix;
    this.#all = all;
  }

  /** The part whose names start with `name.`. What is added to it is added to the whole. */
  under(name: string | number): Parameters {
    return new Parameters(this.device, `${this.#prefix}${name}.`, this.#all);
  }

  /** All but those of `part`, under their full names. */
  without(part: Parameters): Parameters {
    return new Parameters(this.device, "", new Map([...this.#all].filter(([name]) => !name.startsWith(part.#prefix))));
  }

  add(name: string, initial: () => Tensor): Tensor {
    const parameter = tidy(() => initial().toDevice(this.device).detach().requireGrad().keep());
    this.#all.set(this.#prefix + name, parameter);
    return parameter;
  }

  /** By name within this part. */
  named(): Map<string, Tensor> {
    const own = [...this.#all].filter(([name]) => name.startsWith(this.#prefix));
    return new Map(own.map(([name, parameter]) => [name.slice(this.#prefix.length), parameter]));
  }

  list(): Tensor[] {
    return [...this.named().values()];
  }

  /** Gives every parameter the value of the same name. `source` says where they came from, for errors. */
  load(values: ReadonlyMap<string, Tensor>, source: string): void {
    forgetPrepared();
    for (const [name, parameter] of this.named()) {
      const value = values.get(name);
      if (String(value?.shape) !== String(parameter.shape)) {
        const fault = value ? `has the shape [${value.shape}], not [${parameter.shape}]` : "is missing";
        throw new PatentlabError("storage", `${source} does not fit its configuration: ${name} ${fault}. Replace it.`);
      }
      noGrad(() => parameter.copy_(value!));
    }
  }

  [Symbol.dispose](): void {
    forgetPrepared();
    dispose(this.list());
  }
}
