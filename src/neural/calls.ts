// The networks that this process holds, and what each call does with one.
import { join } from "node:path";
import type { Calls, RequestOf, ResultOf } from "./messages.js";
import { writeSafetensors } from "./torch/safetensors.js";
import { attribute } from "./training/attribution.js";
import { predict, train } from "./training/classification.js";
import { embed } from "./training/embedding.js";
import type { Job } from "./training/job.js";
import { guess, scoreMasked, trainMasked } from "./training/masked-language.js";
import { type Networks, openNetwork } from "./training/open-network.js";
import { trainWriter, write } from "./training/writing.js";

export type NetworkCall = Exclude<keyof Calls, "join" | "follow" | "disband">;

type Handlers = {
  [Name in NetworkCall]: (request: RequestOf<Name>, job: Job) => ResultOf<Name> | Promise<ResultOf<Name>>;
};

const networks = new Map<number, Networks[keyof Networks]>();

export function handlersFor(id: number): Handlers {
  function opened<Kind extends keyof Networks>(kind: Kind): Networks[Kind] {
    const network = networks.get(id);
    if (network?.spec.kind !== kind) throw new Error(`no network of the kind ${kind} is open`);
    return network as Networks[Kind];
  }
  function close(): null {
    networks.get(id)?.[Symbol.dispose]();
    networks.delete(id);
    return null;
  }
  return {
    open(request, { ranks }) {
      close();
      networks.set(id, openNetwork(request, ranks));
      return null;
    },
    close,
    train: (request, job) => train(opened("classifier"), request, job),
    predict: (request, job) => predict(opened("classifier"), request, job),
    attribute: (request, job) => attribute(opened("classifier"), request, job),
    embed: (request, job) => embed(opened("embedder").encoder, request, job),
    trainMasked: (request, job) => trainMasked(opened("masked-language"), request, job),
    scoreMasked: (request, job) => scoreMasked(opened("masked-language"), request, job),
    guess: (request, job) => guess(opened("masked-language"), request, job),
    trainWriter: (request, job) => trainWriter(opened("t5"), request, job),
    write: (request, job) => write(opened("t5"), request, job),
    save({ folder }) {
      writeSafetensors(join(folder, "model.safetensors"), networks.get(id)!.parameters.named());
      return null;
    },
  };
}
