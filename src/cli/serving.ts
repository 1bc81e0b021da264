import { once } from "node:events";
import type { ServeOptions } from "../server/serve.js";
import { print } from "./output.js";
import type { Environment } from "./run.js";

/** A browser is started only from a terminal. `page` is the address within the app. */
export async function serveUntilStopped(
  options: ServeOptions & Environment & { open?: boolean; page?: string },
  json: boolean,
): Promise<void> {
  const { serve } = await import("../server/serve.js");
  await using server = await serve({ ...options, token: process.env.PATENTLAB_TOKEN || undefined });
  const url = `${server.url}/${options.page ?? ""}`;
  await print(json ? JSON.stringify({ url }) : `Serving at ${url} until Ctrl-C.`);
  if (options.open !== false && process.stdout.isTTY) await (await import("open")).default(url).catch(() => {});
  if (!options.signal!.aborted) await once(options.signal!, "abort");
}
