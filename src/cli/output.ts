import { once } from "node:events";

let statusShown = false;

/** Replaces control characters, so that a record's text cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, " ");
}

/** Writes a line of progress to standard error. On a terminal it replaces the one before. */
export function showStatus(line: string): void {
  clearStatus();
  statusShown = process.stderr.isTTY;
  process.stderr.write(
    statusShown ? printable(line).slice(0, (process.stderr.columns || 80) - 1) : `${printable(line)}\n`,
  );
}

export function clearStatus(): void {
  if (statusShown) process.stderr.write("\r\x1b[K");
  statusShown = false;
}

async function writeLine(line: string): Promise<void> {
  clearStatus();
  if (!process.stdout.write(`${line}\n`)) await once(process.stdout, "drain");
}

export function print(...lines: string[]): Promise<void> {
  return writeLine(printable(lines.join("\n")));
}

/** Prints one value on one line. */
export function printJson(value: unknown): Promise<void> {
  return writeLine(JSON.stringify(value));
}

/** Lays rows out under a header. Columns that hold only figures are aligned to the right. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const lines = [header, ...rows].map((cells) => cells.map((cell) => cell.replace(/\s+/g, " ")));
  const columns = header.map((_, column) => ({
    width: lines.reduce((width, cells) => Math.max(width, cells[column]?.length ?? 0), 0),
    right: column > 0 && rows.every((cells) => /^[-+\d.,%]*$/.test(cells[column] ?? "")),
  }));
  return lines
    .map((cells) =>
      columns
        .map(({ width, right }, column) => (cells[column] ?? "")[right ? "padStart" : "padEnd"](width))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
