// Compiles src/ into a fresh dist/, so that the package never carries the output of a deleted file.
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");

rmSync(join(root, "dist"), { recursive: true, force: true });
// Types are checked by `npm run typecheck`.
execFileSync(process.execPath, [tsc, "--noCheck"], { cwd: root, stdio: "inherit" });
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
