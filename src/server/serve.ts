import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import * as z from "zod";
import { messageOf, PatentlabError } from "../errors.js";
import { packagePath } from "../package.js";
import { deviceSchema } from "../tasks/train-options.js";
import { validateOptions } from "../validate.js";
import { type WorkspaceOptions, workspacePaths } from "../workspace/paths.js";
import { createApi, type Workers } from "./api.js";
import { checkCaller, isLoopback } from "./guards.js";
import { Jobs } from "./jobs.js";
import { failureOf, Refusal, STATUS_OF } from "./refusal.js";
import { Worker } from "./worker/worker.js";

export interface ServeOptions extends WorkspaceOptions {
  /** Default: 7361. With 0, any free one. */
  port?: number;
  /** Default: 127.0.0.1. Any address but a loopback one needs `token`. */
  host?: string;
  /** What callers must send as `Authorization: Bearer TOKEN`. At least 16 letters, digits or `._~-`. */
  token?: string;
  /** For a network: `auto` (the default), `cpu`, `mps`, `cuda` or `cuda:N`. */
  device?: string;
}

/** Disposing of it cancels its jobs and stops it. */
export interface Server extends AsyncDisposable {
  url: string;
}

const optionsSchema = deviceSchema.extend({
  port: z.int().min(0).max(65_535).default(7361),
  host: z.string().min(1).default("127.0.0.1"),
  token: z
    .string()
    .regex(/^[\w.~-]{16,}$/, "Use at least 16 letters, digits or ._~-")
    .optional(),
});

const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
};
const FILES = { "index.html": "text/html", "main.js": "text/javascript", "main.css": "text/css" };

async function createApp(workers: Workers, jobs: Jobs, token: string | undefined): Promise<Hono> {
  const app = new Hono().use(checkCaller(token)).route("/api/v1", createApi(workers, jobs));
  for (const [name, type] of Object.entries(FILES)) {
    const content = await readFile(packagePath(`dist/web/${name}`), "utf8");
    app.get(`/${name.replace("index.html", "")}`, (request) =>
      request.body(content, 200, { "content-type": `${type}; charset=utf-8` }),
    );
  }
  return app
    .all("*", () => {
      throw new Refusal("not-found", "There is no such route. /api/v1/openapi.json lists them.");
    })
    .onError((thrown, request) => {
      const error = failureOf(thrown);
      return request.json({ error }, STATUS_OF[error.code], error.code === "busy" ? { "retry-after": "1" } : {});
    });
}

/**
 * Serves the web app, and the API under `/api/v1`, for a workspace. It stores no draft and logs nothing.
 *
 * @example
 * await using server = await serve({ port: 0 });
 * const status = await (await fetch(`${server.url}/api/v1/status`)).json();
 */
export async function serve(options: ServeOptions = {}): Promise<Server> {
  const { port, host, token, device } = validateOptions(optionsSchema, options);
  if (token === undefined && !isLoopback(host))
    throw new PatentlabError("usage", `Other machines can reach ${host}, so it needs a token. Set PATENTLAB_TOKEN.`);
  const settings = { workspace: workspacePaths(options.workspace).root, device, isSerial: true };
  const workers = {
    corpus: new Worker({ ...settings, isSerial: false }),
    scoring: new Worker(settings),
    drafts: new Worker(settings),
  };
  const jobs = new Jobs(settings);
  const listener = getRequestListener((await createApp(workers, jobs, token)).fetch, { overrideGlobalObjects: false });
  // An upload of records may take long.
  const server = createServer({ requestTimeout: 3_600_000, headersTimeout: 30_000 }, (request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    return listener(request, response);
  });
  await once(server.listen(port, host), "listening").catch((cause) => {
    throw new PatentlabError("network", `Cannot listen there (${messageOf(cause)}). Give another --port or --host.`, {
      cause,
    });
  });
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      await Promise.all([jobs, ...Object.values(workers)].map((part) => part[Symbol.asyncDispose]()));
    },
  };
}
