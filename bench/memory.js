import { readFileSync } from "node:fs";

/** A figure of /proc/PID/status in bytes, summed over this process and its children. It needs Linux. */
export function memoryWithChildren(key) {
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, "utf8").split(" ").filter(Boolean);
  const of = (pid) => 1024 * readFileSync(`/proc/${pid}/status`, "utf8").match(new RegExp(`${key}:\\s*(\\d+)`))[1];
  return [process.pid, ...children].reduce((sum, pid) => sum + of(pid), 0);
}
