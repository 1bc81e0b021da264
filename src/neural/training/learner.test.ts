import { afterEach, expect, it, vi } from "vitest";
import { batchOf, fixture, IDLE_JOB, largestDifference, openFixture } from "../../../test/support/networks.js";
import { EXACT } from "../networks/text-network.js";
import { errorAgainstCpu } from "../parity.js";
import { withPortableAttention } from "../torch/attend.js";
import { binding } from "../torch/binding.js";
import { integers } from "../torch/create.js";
import { crossEntropy } from "../torch/layers.js";
import { liveTensors } from "../torch/scope.js";
import { Learner } from "./learner.js";
import { scoreRows } from "./scoring.js";

afterEach(() => vi.restoreAllMocks());

const ROWS = [0, 1, 2, 3, 4, 5, 6];
const idsOf = (row) => Array.from({ length: 3 + row }, (_, place) => 5 + ((7 * row + place) % 20));

/** `room` is the most rows that the device can take at once. */
function learning({ dtype = "float32", room = 99, gain = 1, job = IDLE_JOB } = {}) {
  const network = openFixture(fixture("tiny-bert"), "saved");
  const loss = (rows) => {
    const logits = withPortableAttention(() => network.logits(batchOf(rows.map(idsOf)), { ...EXACT, dtype }));
    // The last part fails, so that earlier ones have left gradients behind.
    if (rows.length > room && rows.includes(0)) throw new Error("CUDA out of memory. Tried to allocate 2.00 GiB");
    return crossEntropy(logits, integers(rows.map((row) => row % 3))).mul(gain);
  };
  const { parameters } = network;
  const groups = [{ parameters: parameters.list(), lr: 1e-3, weightDecay: 0.01 }];
  const learner = new Learner(
    { parameters, groups, dtype, cost: (row) => 3 + row, loss },
    { seed: 1, maxGradientNorm: 1 },
    job,
  );
  const step = async (index) => {
    using found = await learner.findGradients(ROWS, index);
    return learner.update(found, 1);
  };
  return { learner, step, weight: parameters.named().get("bert.encoder.layer.0.output.dense.weight") };
}

async function lossesOf({ step }, steps) {
  const losses = [];
  for (let index = 0; index < steps; index++) losses.push((await step(index)).item());
  return losses;
}

it.each(["float32", "float16"])(
  "reads nothing back from the device in a step, and leaks nothing (%s)",
  async (dtype) => {
    const { step } = learning({ dtype });
    const [read, call] = [vi.spyOn(binding, "read"), vi.spyOn(binding, "call")];
    const before = liveTensors();
    (await step(0))[Symbol.dispose]();
    const operators = call.mock.calls.map(([name]) => name);
    expect(operators).toContain("_fused_adamw_");
    expect(operators.filter((name) => /^(item|nonzero|masked_select|unique)/.test(name))).toEqual([]);
    expect(read).not.toHaveBeenCalled();
    expect(liveTensors()).toBe(before);
  },
);

it("takes smaller parts when memory runs out, and learns the same", async () => {
  const emit = vi.fn();
  const [roomy, tight] = [learning(), learning({ room: 2, job: { ...IDLE_JOB, emit } })];
  await lossesOf(roomy, 1);
  await lossesOf(tight, 1);
  const shrinks = emit.mock.calls.length;
  expect(emit).toHaveBeenCalledWith({ type: "shrunk" });
  expect((await lossesOf(tight, 2))[1]).toBeCloseTo((await lossesOf(roomy, 2))[1], 5);
  expect(emit).toHaveBeenCalledTimes(shrinks);
  expect(largestDifference(roomy.weight, tight.weight)).toBeLessThan(1e-5);
  await expect(learning({ room: 0 }).step(0)).rejects.toThrow("out of memory");
});

it("scores in smaller parts too, and keeps the order of the rows", async () => {
  const score = (part) => {
    if (part.length > 2) throw new Error("CUDA out of memory.");
    return part.map((row) => 10 * row);
  };
  const scoring = { rows: ROWS, cost: (row) => 1 + (row % 3), parameters: { device: "cpu" }, score };
  expect(await scoreRows(scoring, IDLE_JOB)).toEqual([0, 10, 20, 30, 40, 50, 60]);
});

it("in float16, skips the steps that overflow, lowers the scale, and then learns as float32 does", async () => {
  const half = learning({ dtype: "float16", gain: 64 });
  const losses = await lossesOf(half, 16);
  const skipped = 16 - half.learner.state().get("0.steps").item();
  expect(skipped).toBeGreaterThan(0);
  expect(skipped).toBeLessThan(12);
  expect(half.learner.state().get("lossScale").item()).toBe(2 ** (16 - skipped));
  expect(losses[1]).toBe(losses[0]);
  const exact = await lossesOf(learning({ gain: 64 }), 16 - skipped);
  expect(losses.at(-1) / exact.at(-1)).toBeCloseTo(1, 1);
  expect(losses.at(-1)).toBeLessThan(losses[0]);
});

it("leaves the weights alone when a gradient is not finite, and says so through the loss", async () => {
  const run = learning({ gain: 1e30 });
  const before = run.weight.clone();
  expect(await lossesOf(run, 1)).toEqual([Number.NaN]);
  expect(largestDifference(run.weight, before)).toBe(0);
});

it.each([
  ["float32", 1e-5],
  ["bfloat16", 0.05],
  ["float16", 0.01],
])("computes every family on a GPU's code path in %s as on the CPU's", (dtype, tolerance) => {
  const error = errorAgainstCpu("cpu", dtype);
  expect(error).toBeGreaterThan(tolerance / 1000);
  expect(error).toBeLessThan(tolerance);
});
