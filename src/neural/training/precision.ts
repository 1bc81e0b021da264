// The number format of the large matrix products.
import type { Precision, Recipe } from "../messages.js";
import { EXACT, type Pass } from "../networks/text-network.js";
import { fastestDtype } from "../torch/device.js";

const DTYPES = { fp32: "float32", bf16: "bfloat16", fp16: "float16" } as const;

export function precisionOf(dtype: Pass["dtype"]): keyof typeof DTYPES {
  return (Object.keys(DTYPES) as (keyof typeof DTYPES)[]).find((name) => DTYPES[name] === dtype)!;
}

export function trainingPass({ precision, gradientCheckpointing }: Recipe, device: string): Pass {
  const dtype = precision === "auto" ? fastestDtype(device) : DTYPES[precision];
  return { training: true, dtype, recompute: gradientCheckpointing };
}

/** In 16 bits a score depends, in its third digit, on the machine and on the rows beside it, so a CPU needs to be asked. */
export function inferencePass(precision: Precision = "auto", device: string): Pass {
  if (precision !== "auto") return { ...EXACT, dtype: DTYPES[precision] };
  return device === "cpu" ? EXACT : { ...EXACT, dtype: fastestDtype(device) };
}
