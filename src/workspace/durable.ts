// Writes that survive a kill, a full disk or a power cut.
import { randomUUID } from "node:crypto";
import { open, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

export async function syncFile(path: string, flags: string = "r+"): Promise<void> {
  await using file = await open(path, flags);
  await file.sync();
}

export async function syncFolder(path: string): Promise<void> {
  // Windows cannot open a folder, and needs no such call.
  if (process.platform !== "win32") await syncFile(path, "r");
}

/** Whether a file is one that `replaceFile` had not finished when its process was killed. */
export const isPartial = (name: string): boolean => name.endsWith(".partial");

/** Puts `text` at `path` whole or not at all. */
export async function replaceFile(path: string, text: string): Promise<void> {
  const partial = `${path}.${randomUUID()}.partial`;
  try {
    await writeFile(partial, text, { flush: true });
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
  await syncFolder(dirname(path));
}

export const replaceJson = (path: string, value: unknown): Promise<void> => replaceFile(path, JSON.stringify(value));
