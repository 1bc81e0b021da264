import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { descend } from "../../../test/support/networks.js";
import { backward, noGrad, recompute } from "./autograd.js";
import { floats, fromBytes, full, integers, normal } from "./create.js";
import { chooseDevice, seedRandom } from "./device.js";
import { addDropped, dropout, Linear } from "./layers.js";
import { Parameters } from "./parameters.js";
import { liveTensors, tidy } from "./scope.js";
import { dispose, op } from "./tensor.js";

const values = (tensor) => [...tensor.floats()];

describe("operators", () => {
  it("take positional, named and default arguments, and return several results", () => {
    const [best, places] = op("topk", [floats([1, 5, 3]), 2], { largest: false });
    expect([values(best), values(places), places.dtype]).toEqual([[1, 3], [0, 2], "int64"]);
    expect(values(floats([1, 2, 3, 4], [2, 2]).matmul(floats([1, 10])))).toEqual([21, 43]);
  });

  it("keep integers as integers", () => {
    expect(integers([1]).add(1).dtype).toBe("int64");
    expect(integers([1]).add(0.5).dtype).toBe("float32");
  });

  it("throw on misuse and do not crash", () => {
    expect(() => op("no_such_thing", [])).toThrow("no operator called no_such_thing");
    expect(() => op("relu", ["text"])).toThrow("expected a tensor for `self`");
    expect(() => op("relu", [])).toThrow("no value for `self`");
    expect(() => floats([1, 2]).matmul(floats([1, 2, 3]))).toThrow("size");
    expect(() => fromBytes(new Uint8Array(3), "float32", [1])).toThrow("4 bytes");
  });
});

describe("tidy", () => {
  it("frees all but what is returned or kept, also after an error", () => {
    const before = liveTensors();
    let lost = null;
    const { kept } = tidy(() => {
      lost = floats([1]);
      return { kept: [lost.add(1)] };
    });
    expect(() => tidy(() => floats([1]).reshape(2))).toThrow();
    expect(liveTensors()).toBe(before + 1);
    expect(values(kept[0])).toEqual([2]);
    expect(() => lost.shape).toThrow("freed");
  });
});

it("never gives two live tensors the same memory", () => {
  const step = fc.record({ size: fc.integer({ min: 1, max: 200_000 }), free: fc.nat(12) });
  fc.assert(
    fc.property(fc.array(step, { maxLength: 40, size: "max" }), (steps) => {
      const live = [];
      steps.forEach(({ size, free }, mark) => {
        live.push({ mark, tensor: full([size], mark) });
        dispose(live.splice(free, 1).map(({ tensor }) => tensor));
      });
      for (const { mark, tensor } of live) expect(tidy(() => tensor.sub(mark).bytes().some(Boolean))).toBe(false);
      dispose(live.map(({ tensor }) => tensor));
    }),
    { seed: 1, numRuns: 10 },
  );
});

describe("gradients", () => {
  it("add up, and are not recorded under noGrad", () => {
    const x = floats([1, 2]).requireGrad();
    for (let i = 0; i < 2; i++) expect(backward(() => x.mul(x).sum()).item()).toBe(5);
    expect(values(x.grad())).toEqual([4, 8]);
    expect(noGrad(() => x.mul(2).requiresGrad)).toBe(false);
  });

  it("are the same when layers with dropout are recomputed", () => {
    const gradients = (through) => {
      seedRandom(3);
      using parameters = new Parameters();
      const layers = [0, 1, 2].map((index) => new Linear(parameters.under(index), 8, 8));
      const x = normal([4, 8]).requireGrad();
      const before = liveTensors();
      descend(() => layers.reduce((h, one) => through((y) => dropout(one.forward(y).tanh(), 0.3), h), x.mul(2)).sum());
      expect(liveTensors()).toBe(before);
      return [normal([1]), ...[x, ...parameters.list()].map((tensor) => tensor.grad())].map(values);
    };
    expect(gradients(recompute)).toEqual(gradients((forward, input) => forward(input)));
  });
});

it("drops elements independently at the rate asked for, and takes the gradient through the same ones", () => {
  seedRandom(1);
  const [x, residual] = [3, 10].map((value) => full([200_001], value).requireGrad());
  const result = addDropped(residual, x, 0.25);
  backward(() => result.sum());
  expect(new Set(values(result))).toEqual(new Set([10, 14]));
  expect(values(x.grad().mul(3).add(residual.grad().mul(10)))).toEqual(values(result));
  const dropped = values(result).map((value) => value === 10);
  const share = (holds) => dropped.filter(holds).length / dropped.length;
  expect(share(Boolean)).toBeCloseTo(0.25, 2);
  for (const gap of [1, 2, 768, 8192]) expect(share((is, i) => is && dropped[i + gap])).toBeCloseTo(0.0625, 2);
});

it("names the devices there are", () => {
  expect(chooseDevice("CPU")).toBe("cpu");
  expect(() => chooseDevice("tpu")).toThrow("Choose auto, cpu");
  expect(() => chooseDevice("cuda:99")).toThrow(/not available: this PyTorch sees .*cpu/);
});
