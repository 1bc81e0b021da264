import { type Command, Option } from "commander";
import type { RuntimeReport } from "../../runtime/doctor.js";
import type { InstallRuntimeOptions } from "../../runtime/install.js";
import { print, printJson, table } from "../output.js";
import { run } from "../run.js";

const ORIGINS: Record<RuntimeReport["source"], string> = {
  from: "your own",
  python: "from the python3 on PATH",
  conda: "from conda-forge",
  pip: "from PyTorch's wheel",
};

function show(report: RuntimeReport): Promise<void> {
  return print(
    table(
      ["patentlab", `${report.patentlab} on Node ${report.node}`],
      [
        ["PyTorch", `${report.pytorch}, ${ORIGINS[report.source]}`],
        ["Folder", report.folder],
        ["Binding", report.binding],
        ["CPU threads", String(report.threads)],
      ],
    ),
    "",
    table(
      ["Device", "bf16", "Output error", "Gradient error", "Networks against the CPU", "In 16 bits"],
      report.devices.map(({ name, bf16, outputError, gradientError, networkError, halfError }) => [
        name,
        bf16 ? "yes" : "no",
        ...[outputError, gradientError, networkError, halfError].map((error) => error?.toExponential(0) ?? ""),
      ]),
    ),
    "",
    "The neural runtime works.",
  );
}

export function addRuntimeCommand(program: Command): void {
  const runtime = program.command("runtime").description("install or check the runtime that neural models need");
  runtime
    .command("install")
    .description("use your PyTorch or download one, and compile the binding")
    .option("--from <path>", "a Python, environment or libtorch folder that has PyTorch")
    .addOption(
      new Option("--source <source>", "the PyTorch of the python3 on PATH, conda-forge's, or the wheel").choices([
        "python",
        "conda",
        "pip",
      ]),
    )
    .option("--index-url <url>", "the index that pip takes the wheel from, to choose a CPU, CUDA or ROCm build")
    .option("--reinstall", "replace the runtime that is installed")
    .action((options: InstallRuntimeOptions, command: Command) =>
      run(command, async (environment, json) => {
        const { installRuntime } = await import("../../runtime/install.js");
        await (json ? printJson : show)(await installRuntime({ ...options, ...environment }));
      }),
    );
  runtime
    .command("doctor")
    .description("show versions and devices, and check each device's results against the CPU's")
    .action((_options: object, command: Command) =>
      run(command, async (environment, json) => {
        const { checkRuntime } = await import("../../runtime/doctor.js");
        await (json ? printJson : show)(await checkRuntime(environment));
      }),
    );
}
