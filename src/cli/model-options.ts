import { Option } from "commander";
import { integer } from "./arguments.js";
import { mapping } from "./commands/import.js";

export function deviceOption(): Option {
  return new Option("--device <device>", "where a network runs: auto, cpu, mps, cuda or cuda:N (default: auto)");
}

/** A command that has this option also runs as one rank under a launcher: see `run`. */
export function gpusOption(): Option {
  return new Option("--gpus <n>", "split a network's work over this many GPUs of this machine").argParser(integer);
}

export function precisionOption(): Option {
  return new Option("--precision <format>", "a network's number format: auto, fp32, bf16 or fp16 (default: auto)");
}

export function mapOption(): Option {
  return new Option("--map <column=field>", "say which field a table's column holds").argParser(mapping);
}
