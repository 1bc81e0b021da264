import { defineConfig } from "vitest/config";

const common = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    // The command, worker threads and the neural process run from dist/.
    globalSetup: "./test/support/build.js",
    projects: [
      { test: { ...common, name: "unit", include: ["src/**/*.test.ts", "test/*.test.ts"] } },
      { test: { ...common, name: "data", include: ["test/data/*.test.ts"] } },
    ],
  },
});
