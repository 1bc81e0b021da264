// Fails when a part of src/ imports from its own row or one above it. See docs/architecture.md.
import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { fileURLToPath } from "node:url";

const PRODUCT_ROWS = [
  ["cli", "index", "web"],
  ["server"],
  ["demo"],
  ["review", "studies"],
  ["tasks"],
  ["models"],
  ["search"],
  ["runtime"],
  ["features", "corpus"],
  ["sources", "workspace"],
  ["patent", "metrics", "charts"],
  ["download", "duckdb"],
  ["progress", "validate"],
  ["errors", "format", "package", "porter", "random"],
];
const NEURAL_ROWS = [
  ["main", "doctor"],
  ["team"],
  ["calls", "parity"],
  ["training"],
  ["networks"],
  ["torch"],
  ["messages"],
];
const SHARED_WITH_NEURAL = ["errors", "random"];

function partOf(file) {
  const [first, second] = file.replace(/\.[jt]sx?$/, "").split("/");
  return first === "neural" ? { neural: true, name: second } : { neural: false, name: first };
}

const rowOf = (part) => (part.neural ? NEURAL_ROWS : PRODUCT_ROWS).findIndex((row) => row.includes(part.name));

/** Whether `file` may import `target`. Both are relative to src/. */
export function mayImport(file, target) {
  const [from, to] = [partOf(file), partOf(target)];
  if (rowOf(from) < 0 || rowOf(to) < 0) return false;
  if (from.neural && !to.neural) return SHARED_WITH_NEURAL.includes(to.name);
  if (to.neural && !from.neural) return to.name === "messages" && ["runtime", "search", "models"].includes(from.name);
  return from.name === to.name || rowOf(from) < rowOf(to);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const src = new URL("../src/", import.meta.url);
  for (const entry of readdirSync(src, { recursive: true })) {
    const file = entry.split(sep).join("/");
    if (!/\.tsx?$/.test(file) || file.endsWith(".test.ts")) continue;
    const source = readFileSync(new URL(file, src), "utf8");
    for (const [, specifier] of source.matchAll(/(?:from|import)\s*\(?\s*"(\.[^"]+)"/g)) {
      const target = posix.join(posix.dirname(file), specifier);
      if (mayImport(file, target)) continue;
      console.error(`src/${file} may not import src/${target}: see the rows in scripts/check-imports.js`);
      process.exitCode = 1;
    }
  }
}
