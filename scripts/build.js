// Compiles src/ into a fresh dist/, so that the package never carries the output of a deleted file.
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");

rmSync(join(root, "dist"), { recursive: true, force: true });
// Types are checked by `npm run typecheck`.
execFileSync(process.execPath, [tsc, "--noCheck"], { cwd: root, stdio: "inherit" });
chmodSync(join(root, "dist/cli/main.js"), 0o755);
