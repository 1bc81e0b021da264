import { findRuntime, isRuntimeInstalled } from "../../src/runtime/locate.js";

// Only tests in src/neural and test/data load the binding themselves. The rest must reach it as the product does.
export default async function setup(project) {
  if (!isRuntimeInstalled()) return;
  project.config.env = { ...project.config.env, ...(await findRuntime()).env };
}
