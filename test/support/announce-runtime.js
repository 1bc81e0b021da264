import { hasRuntime } from "./runtime.js";

export default function setup() {
  if (hasRuntime) return;
  const skipped = "the tests in src/neural and every test that trains or runs a neural model";
  if (process.env.CI) throw new Error(`CI may not skip ${skipped}. Run \`patentlab runtime install\` first.`);
  return () =>
    console.warn(`There is no neural runtime. Skipped ${skipped}. \`patentlab runtime install\` adds one.\n`);
}
