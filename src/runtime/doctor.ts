import { PatentlabError } from "../errors.js";
import { packagePath, VERSION } from "../package.js";
import type { Monitor } from "../progress.js";
import type { Libtorch } from "./libtorch.js";
import { type Installation, readInstallation, runtimeFor } from "./locate.js";
import { runProgram } from "./programs.js";

/** The largest difference from exact arithmetic that passes. */
const TOLERANCE = 1e-4;
/** The same in 16 bits, of which bf16 keeps 8 for the digits. */
const HALF_TOLERANCE = 0.05;

export interface DeviceReport {
  /** As `--device` takes it. */
  name: string;
  /** Whether it has bf16 matrix products in hardware, which `--precision auto` then uses. */
  bf16: boolean;
  /** The largest error of a small network's output, against the same sums in double precision. */
  outputError: number;
  /** The same for its gradient. */
  gradientError: number;
  /** How far the outputs and gradients of a small network of each family lie from the CPU's, as a share of their length. */
  networkError: number;
  /** The same in the 16-bit format that `--precision auto` would train in, if there is one. */
  halfError?: number;
}

export interface RuntimeReport {
  patentlab: string;
  node: string;
  pytorch: string;
  source: Installation["source"];
  /** Where libtorch lies. */
  folder: string;
  binding: string;
  /** CPU threads that one operator may use. */
  threads: number;
  devices: DeviceReport[];
}

export async function examineRuntime(installation: Installation & Libtorch, monitor: Monitor): Promise<RuntimeReport> {
  const { version: pytorch, source, folder } = installation;
  const broken = (cause: string): PatentlabError =>
    new PatentlabError(
      "runtime",
      `${folder}: PyTorch ${pytorch} ${cause}. Run \`patentlab runtime install --reinstall\`, or choose another with --source or --from.`,
    );
  const { env } = await runtimeFor(installation, monitor);
  const result = await runProgram(process.execPath, [packagePath("dist/neural/doctor.js")], monitor, env);
  if (!result.ok) throw broken(`does not run (${result.complaint})`);
  const found: Pick<RuntimeReport, "threads" | "devices"> = JSON.parse(result.stdout.trim().split("\n").at(-1)!);
  // JSON has null for what is not a number.
  const isWrong = ({ outputError, gradientError, networkError, halfError = 0 }: DeviceReport): boolean =>
    [outputError, gradientError, networkError].some((error) => (error ?? 1) > TOLERANCE) ||
    (halfError ?? 1) > HALF_TOLERANCE;
  const wrong = found.devices.find(isWrong);
  if (wrong) throw broken(`computes wrong results on ${wrong.name} (${JSON.stringify(wrong)})`);
  return {
    patentlab: VERSION,
    node: process.versions.node,
    pytorch,
    source,
    folder,
    binding: env.PATENTLAB_BINDING!,
    ...found,
  };
}

/**
 * Describes the installed neural runtime, after checking a computation and its gradient on every device.
 * Rejects with the code `runtime` if there is none or it does not work.
 *
 * @example
 * const { devices } = await checkRuntime();
 * console.log(devices.map((device) => device.name)); // ["cpu", "cuda:0"]
 */
export async function checkRuntime(options: Monitor = {}): Promise<RuntimeReport> {
  return examineRuntime(readInstallation(), options);
}
