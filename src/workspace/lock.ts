// One writer at a time. The lock is the operating system's, so it ends with its process however that dies and is never
// stale. A note beside it says who holds it.
import { mkdir, open, readFile, rm, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { dirname } from "node:path";
import { tryLock } from "fs-native-extensions";
import { PatentlabError } from "../errors.js";

/**
 * Takes the lock at `path` until the result is disposed, or fails at once with the code `locked`.
 * `purpose` names the work to whoever comes second: `an import`.
 */
export async function acquireLock(path: string, purpose: string): Promise<AsyncDisposable> {
  const note = `${path}.holder`;
  await mkdir(dirname(path), { recursive: true });
  const file = await open(path, "a");
  try {
    if (!tryLock(file.fd)) {
      const holder = (await readFile(note, "utf8").catch(() => "")) || "another process";
      throw new PatentlabError("locked", `${dirname(path)} is in use by ${holder}. Wait for it to end, or stop it.`);
    }
    await writeFile(note, `${purpose} (process ${process.pid} on ${hostname()}, since ${new Date().toISOString()})`);
  } catch (error) {
    await file.close();
    throw error;
  }
  return {
    // The lock file stays: were it removed, two processes could each lock a different file of that name.
    async [Symbol.asyncDispose](): Promise<void> {
      await rm(note, { force: true }).finally(() => file.close());
    },
  };
}
