// For tests that load the binding themselves.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { parseEncoderConfig } from "../../src/models/encoder/config.js";
import { parseT5Config } from "../../src/models/writer/t5-config.js";
import { backward } from "../../src/neural/torch/autograd.js";
import { Ranks } from "../../src/neural/torch/collectives.js";
import { floats, integers, zeros } from "../../src/neural/torch/create.js";
import { crossEntropy } from "../../src/neural/torch/layers.js";
import { openNetwork } from "../../src/neural/training/open-network.js";
import { shiftedRight } from "../../src/neural/training/writing.js";
import { packagePath } from "../../src/package.js";

export const fixture = (name) => packagePath(`test/fixtures/${name}`);

/** A three-class classifier with the encoder that a folder describes. `kind` says which weights it takes from there. */
export function openFixture(folder, kind, fields = []) {
  const text = parseEncoderConfig(readFileSync(`${folder}/config.json`, "utf8"), folder);
  const spec = { kind: "classifier", text, fields, embeddingWidth: 4, mlpWidth: 8, classCount: 3 };
  return openNetwork({ spec, seed: 1, device: "cpu", weights: kind && { kind, folder } });
}

export const batchOf = (rows) => ({
  ids: integers(rows.flat()),
  lengths: rows.map((row) => row.length),
  fields: floats([], [rows.length, 0]),
});

export function largestDifference(actual, expected) {
  expect(actual.shape).toEqual(expected.shape);
  return actual
    .sub(expected)
    .floats()
    .reduce((most, value) => Math.max(most, Math.abs(value)), 0);
}

/** Finds the gradients, and returns the loss. */
export function descend(compute) {
  using loss = backward(compute);
  return loss.item();
}

/** What cannot change the loss, such as a key's bias, gets no gradient, where transformers has zeros. */
export const gradientOf = (parameter) => parameter.grad() ?? zeros(parameter.shape);

export const IDLE_JOB = { emit() {}, signal: new AbortController().signal, ranks: Ranks.ALONE };

export function openT5(folder) {
  const spec = parseT5Config(readFileSync(`${folder}/config.json`, "utf8"), folder);
  return openNetwork({ spec, seed: 1, device: "cpu", weights: { kind: "backbone", folder } });
}

/** The mean loss of a token, as transformers reports it. */
export function t5Loss(network, { sources, targets }, pass) {
  const [source, target] = [sources, targets].map((rows) => ({
    ids: rows.flat(),
    lengths: rows.map((row) => row.length),
  }));
  const logits = network.logits(source, shiftedRight(target, 0), pass);
  return { logits, loss: crossEntropy(logits, integers(target.ids)).div(target.ids.length) };
}
