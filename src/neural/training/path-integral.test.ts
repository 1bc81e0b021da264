import { expect, it } from "vitest";
import { integrateSlopes } from "./path-integral.js";

it("finds a rise that falls between even steps, and gives it to the right part", async () => {
  let samples = 0;
  const { from, to, parts } = await integrateSlopes(async (t) => {
    samples++;
    const step = Math.tanh(2000 * (t - 0.3));
    return { value: step + t ** 3, slopes: Float32Array.of(2000 * (1 - step ** 2), 3 * t ** 2) };
  });
  expect([from, to]).toEqual([-1, 2]);
  expect(parts[0]).toBeCloseTo(2, 1.3);
  expect(parts[1]).toBeCloseTo(1, 5);
  expect(samples).toBeLessThan(50);
});

it("ends, and invents nothing, where the slopes cannot account for the rise", async () => {
  const { parts } = await integrateSlopes(async (t) => ({ value: Number(t > 0.3), slopes: Float32Array.of(0) }));
  expect([...parts]).toEqual([0]);
});
