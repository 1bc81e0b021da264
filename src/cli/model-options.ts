import { Option } from "commander";
import { mapping } from "./commands/import.js";

export function deviceOption(): Option {
  return new Option("--device <device>", "where a network runs: auto, cpu, mps, cuda or cuda:N (default: auto)");
}

export function mapOption(): Option {
  return new Option("--map <column=field>", "say which field a table's column holds").argParser(mapping);
}
