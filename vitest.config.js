import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { isRuntimeInstalled } from "./src/runtime/locate.js";

const common = { testTimeout: 300_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    // The command, worker threads and the neural process run from dist/.
    globalSetup: ["./test/support/announce-runtime.js", "./test/support/build.js"],
    // The default leaves a core idle, which on two cores doubles the time.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    projects: [
      {
        test: { ...common, name: "unit", include: ["src/**/*.test.ts", "test/*.test.ts"], exclude: ["src/neural/**"] },
      },
      {
        test: {
          ...common,
          name: "neural",
          include: isRuntimeInstalled() ? ["src/neural/**/*.test.ts"] : [],
          globalSetup: "./test/support/load-runtime.js",
        },
      },
      { test: { ...common, name: "stress", include: ["test/stress/*.test.ts"] } },
      { test: { ...common, name: "browser", include: ["test/browser/*.test.ts"] } },
      {
        test: {
          ...common,
          name: "data",
          include: ["test/data/*.test.ts"],
          globalSetup: "./test/support/load-runtime.js",
        },
      },
    ],
  },
});
