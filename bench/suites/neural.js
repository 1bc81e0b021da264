// Fine-tuning and inference on the CPU, on real text, beside the papers' recipe and tuned transformers.
import { checkRuntime } from "../../dist/runtime/doctor.js";
import { compare } from "../neural/compare.js";
import { realTokens } from "../neural/real-tokens.js";

export default async () => {
  const { bf16 } = (await checkRuntime()).devices.find(({ name }) => name === "cpu");
  await compare({ device: "cpu", precision: bf16 ? "bf16" : "fp32" }, realTokens);
};
