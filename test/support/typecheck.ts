import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../src/package.js";

/** The compiler's complaints about these files, in a strict project in `folder` that depends on the built package. */
export function typeErrors(folder, files) {
  mkdirSync(join(folder, "node_modules"));
  for (const name of readdirSync(packagePath("node_modules")))
    symlinkSync(packagePath(`node_modules/${name}`), join(folder, "node_modules", name), "junction");
  symlinkSync(packagePath(""), join(folder, "node_modules/patentlab"), "junction");
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: "NodeNext",
    target: "ESNext",
    types: ["node"],
  };
  const project = {
    "package.json": '{"type": "module"}',
    "tsconfig.json": JSON.stringify({ compilerOptions, files: Object.keys(files) }),
  };
  for (const [name, text] of Object.entries({ ...project, ...files })) writeFileSync(join(folder, name), text);
  const { stdout, stderr } = spawnSync(process.execPath, [packagePath("node_modules/typescript/bin/tsc")], {
    cwd: folder,
  });
  return `${stdout}${stderr}`;
}
