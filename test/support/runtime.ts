import { isRuntimeInstalled } from "../../src/runtime/locate.js";

/** For `describe.skipIf(!hasRuntime)`. Such skips are announced, and are an error in CI: see announce-runtime.js. */
export const hasRuntime = isRuntimeInstalled();
