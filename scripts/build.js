// Compiles src/ into a fresh dist/, so that the package never carries the output of a deleted file.
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");

rmSync(join(root, "dist"), { recursive: true, force: true });
// Types are checked by `npm run typecheck`.
execFileSync(process.execPath, [tsc, "--noCheck"], { cwd: root, stdio: "inherit" });
// Node takes longer to find and link some hundreds of modules than a short command takes to run, so each program is
// bundled in place. Shared chunks lie directly in dist/, as package.js does, which finds the package's files from there.
const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
buildSync({
  absWorkingDir: root,
  entryPoints: ["dist/cli/main.js", "dist/server/worker/main.js", "dist/neural/main.js"],
  outbase: "dist",
  outdir: "dist",
  allowOverwrite: true,
  bundle: true,
  splitting: true,
  chunkNames: "chunk-[hash]",
  format: "esm",
  platform: "node",
  external: Object.keys(dependencies).filter((name) => name !== "zod"),
});
chmodSync(join(root, "dist/cli/main.js"), 0o755);
buildSync({
  absWorkingDir: root,
  entryPoints: ["src/web/main.tsx", "src/web/main.css", "src/web/index.html"],
  loader: { ".html": "copy" },
  outdir: "dist/web",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
});
const licences = ["preact", "zod"].map(
  (name) => `${name}\n\n${readFileSync(join(root, "node_modules", name, "LICENSE"))}`,
);
writeFileSync(join(root, "dist/BUNDLED-LICENSES.txt"), licences.join("\n\n"));
