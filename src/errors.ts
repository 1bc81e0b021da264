/**
 * What went wrong, for programs that branch on it.
 *
 * - `usage`: an argument or option is wrong in itself.
 * - `input`: a file or record cannot be read, or a cohort cannot serve the task.
 * - `not-found`: no such record, model or file.
 * - `locked`: another process is writing.
 * - `storage`: something stored is damaged, is from a newer version, or cannot be written.
 * - `network`: a download failed.
 * - `runtime`: the neural runtime is missing or failed.
 * - `ranks`: another rank of the same run ended or fell silent.
 * - `cancelled`: the caller's signal fired.
 */
export type ErrorCode =
  "usage" | "input" | "not-found" | "locked" | "storage" | "network" | "runtime" | "ranks" | "cancelled";

/** A failure that the user can act on. The message is one line: the file, the place, the cause and what to do. */
export class PatentlabError extends Error {
  override readonly name = "PatentlabError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message.replace(/[\r\n]+/g, " "), options);
    this.code = code;
  }
}

/** The first line of whatever was thrown. */
export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).split("\n", 1)[0] ?? "";
}

/** Whether `error` is a system error with one of these codes, such as `ENOENT`. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}
