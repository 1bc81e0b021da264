// The installers here are shell scripts that stand in for micromamba, pip and the compiler.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { compileAddon } from "../src/runtime/compile.js";
import { libraryFile } from "../src/runtime/libtorch.js";
import { findRuntime, readInstallation, requireSupportedSystem } from "../src/runtime/locate.js";
import { runCommand, startCommand } from "./support/command.js";
import { temporaryFolder } from "./support/folders.js";
import { hasRuntime } from "./support/runtime.js";

afterEach(() => vi.unstubAllEnvs());

function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: 0o755 });
}

function emptyLibtorch(minor) {
  const folder = temporaryFolder();
  write(libraryFile(folder, "torch_cpu"), "");
  const parts = Object.entries({ MAJOR: 2, MINOR: minor, PATCH: 0 });
  write(
    join(folder, "include/torch/headeronly/version.h"),
    parts.map(([part, n]) => `#define TORCH_VERSION_${part} ${n}\n`).join(""),
  );
  return folder;
}

/** A machine with an empty cache, and only these programs on PATH. Each logs its arguments. */
function machine(programs) {
  const root = temporaryFolder();
  const log = join(root, "log");
  write(log, "");
  for (const [name, script] of Object.entries(programs)) {
    write(
      join(root, "bin", name),
      `#!/bin/sh\nPATH=/usr/bin:/bin\necho "${name} $*" >> "${log}"\nfor last; do :; done\n${script}\n`,
    );
  }
  const env = { PATH: join(root, "bin"), CXX: "", PATENTLAB_CACHE: join(root, "cache") };
  return {
    env,
    runtime: (...args) => runCommand(["runtime", ...args], env),
    log: () => readFileSync(log, "utf8"),
    manifest: join(root, "cache/runtime/runtime.json"),
    downloads: () => readdirSync(join(root, "cache/runtime")).filter((name) => name.startsWith("libtorch-")),
  };
}

const failsWith = (text, code = 1) => ({ code, stdout: "", stderr: expect.stringContaining(text) });
const CONDA_PREFIX = '"$5"';

test("Windows is sent to WSL", () => {
  expect(() => requireSupportedSystem("win32")).toThrow("inside WSL");
});

describe.skipIf(process.platform === "win32")("without a working PyTorch", () => {
  test("doctor names the command that installs one, also when the record of it is damaged or stale", async () => {
    const { runtime, manifest } = machine({});
    expect((await runtime("doctor")).stderr).toMatch(
      /^error: .*none is installed. Run `patentlab runtime install`.\n$/,
    );
    write(manifest, '{"version": 2}');
    expect(await runtime("doctor")).toEqual(failsWith(`${manifest} is damaged, or from a newer patentlab`));
    write(manifest, JSON.stringify({ version: 1, source: "from", folder: temporaryFolder() }));
    expect(await runtime("doctor")).toEqual(failsWith("which is gone. Run `patentlab runtime install`"));
  });

  test("a missing compiler is reported before any download", async () => {
    const { runtime, log } = machine({ micromamba: "" });
    expect(await runtime("install")).toEqual(failsWith("needs a C++20 compiler"));
    expect(log()).toBe("");
  });

  test("--from refuses what is not a recent PyTorch that loads", async () => {
    const { runtime, manifest } = machine({ "c++": 'echo junk > "$last"' });
    expect(await runtime("install", "--from", emptyLibtorch(9))).toEqual(failsWith("PyTorch 2.9.0 is too old"));
    expect(await runtime("install", "--from", temporaryFolder())).toEqual(failsWith("found no PyTorch there"));
    expect(await runtime("install", "--from", "nowhere")).toEqual(failsWith("no such folder or Python"));
    expect(await runtime("install", "--from", emptyLibtorch(11))).toEqual(failsWith("PyTorch 2.11.0 does not run"));
    expect(await runtime("install", "--from", ".", "--source", "pip")).toEqual(failsWith("Leave out --source", 2));
    expect(existsSync(manifest)).toBe(false);
  });

  test("a failed download says the size first and the cause last, and leaves nothing", async () => {
    const { runtime, downloads } = machine({
      "c++": "",
      micromamba: `mkdir ${CONDA_PREFIX}; echo "error: no route" >&2; exit 1`,
    });
    expect((await runtime("install")).stderr).toMatch(/about 1.3 GB.*could not install PyTorch \(error: no route\)/s);
    expect(downloads()).toEqual([]);
  });

  test.skipIf(process.platform !== "linux")("a GPU means the wheel, and an old PyTorch is passed over", async () => {
    const python3 = `[ "$1" = -c ] && echo ${emptyLibtorch(9)}/__init__.py`;
    const { runtime, log } = machine({ "c++": "", micromamba: "", "nvidia-smi": "echo GPU 0: card", python3 });
    expect((await runtime("install")).stderr).toMatch(
      /has PyTorch 2.9.0, older than 2.11.*wheel with its GPU libraries/s,
    );
    expect(log()).toContain("python3 -m pip install");
    expect(log()).not.toContain("micromamba");
  });

  test("Ctrl-C stops the download and removes it", async () => {
    const { env, downloads } = machine({ "c++": "", micromamba: `mkdir ${CONDA_PREFIX}; exec sleep 60` });
    const { child, finished } = startCommand(["runtime", "install"], env);
    await vi.waitFor(() => expect(downloads()).toHaveLength(1), 60_000);
    child.kill("SIGINT");
    expect(await finished).toEqual(failsWith("Stopped."));
    expect(downloads()).toEqual([]);
  });

  test("the binding is compiled once for each source, also by two at a time, and a failure leaves none", async () => {
    const { env, log } = machine({
      "c++": 'grep -q fault "$3" && { echo "a.cpp:1: error: fault" >&2; exit 1; }; cp "$3" "$last"',
    });
    vi.stubEnv("CXX", join(env.PATH, "c++"));
    const [sources, bindings] = [temporaryFolder(), temporaryFolder()];
    const libtorch = { folder: emptyLibtorch(11), version: "2.11.0" };
    const compile = (source) => {
      write(join(sources, "a.cpp"), source);
      return compileAddon(libtorch, bindings, {}, { title: "the binding", sources });
    };
    const [first, twin] = await Promise.all([compile("one"), compile("one")]);
    expect([twin, await compile("one")]).toEqual([first, first]);
    expect(log().trim().split("\n")).toHaveLength(2);
    expect(readFileSync(await compile("two"), "utf8")).toBe("two");
    await expect(compile("fault")).rejects.toThrow("(a.cpp:1: error: fault)");
    expect(readdirSync(bindings)).toHaveLength(2);
  });
});

describe.skipIf(!hasRuntime)("with a runtime", () => {
  test("doctor checks a computation and its gradient", async () => {
    const report = JSON.parse((await runCommand(["runtime", "doctor", "--json"])).stdout);
    expect(report.pytorch).toBe(readInstallation().version);
    expect(report.threads).toBeGreaterThan(0);
    const cpu = report.devices.find((device) => device.name === "cpu");
    for (const error of [cpu.outputError, cpu.gradientError]) expect(error > 0 && error < 1e-4).toBe(true);
  });

  test("a download is kept, reused, spared by a failed install, and removed when replaced", async () => {
    const [{ folder }, { env }] = [readInstallation(), await findRuntime()];
    const { runtime, downloads, log, manifest } = machine({
      "c++": `cp "${env.PATENTLAB_BINDING}" "$last"`,
      micromamba: `mkdir ${CONDA_PREFIX}; ln -s "${folder}/lib" "${folder}/include" ${CONDA_PREFIX}`,
      python3: "exit 1",
    });
    // What a killed install leaves. No system has a process of this number.
    write(join(dirname(manifest), "libtorch-99999999-0/half"), "");
    expect((await runtime("install", "--source", "conda")).stdout).toContain("from conda-forge");
    expect((await runtime("install")).stderr).toContain("already installed");
    expect(log().match(/^micromamba/gm)).toHaveLength(1);
    expect(await runtime("install", "--source", "pip")).toEqual(failsWith("could not install"));
    expect((await runtime("doctor")).code).toBe(0);
    expect(downloads()).toHaveLength(1);
    expect((await runtime("install", "--from", folder)).code).toBe(0);
    expect(downloads()).toEqual([]);
  });
});
