// From a request to a worker's call, and back.
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import * as z from "zod";
import { limitLoad } from "./guards.js";
import type { Jobs } from "./jobs.js";
import { describeApi } from "./openapi.js";
import { Refusal } from "./refusal.js";
import { type Input, pageOf, ROUTES, type Route } from "./routes.js";
import type { Worker } from "./worker/worker.js";

type Request = Context<{ Bindings: HttpBindings }>;

export type Workers = Record<Exclude<Route["lane"], "job" | "server">, Worker>;

async function inputOf({ req }: Request, { method, input, upload }: Route): Promise<object> {
  const isList = (key: string): boolean =>
    Object.hasOwn(input.shape, key) && input.shape[key].unwrap?.() instanceof z.ZodArray;
  const given =
    method === "POST" && !upload
      ? await req.json().catch(() => {
          throw new Refusal("usage", "The body is not JSON. Send an object, such as {}.");
        })
      : Object.fromEntries(
          Object.entries(req.queries()).map(([key, values]) => [
            key,
            isList(key) || values.length > 1 ? values : values[0],
          ]),
        );
  const isObject = typeof given === "object" && given !== null && !Array.isArray(given);
  const { data, error } = input.safeParse(isObject ? { ...given, ...req.param() } : given);
  if (!error) return data;
  const { path, message } = error.issues[0]!;
  throw new Refusal("usage", `${path.join(".") || "The request"}: ${message.slice(0, 300)}.`);
}

/** Gives `work` a private folder, and removes it if the work fails. Otherwise removing it is up to the work. */
async function withFolder(parent: string, work: (folder: string) => Promise<Response>): Promise<Response> {
  await mkdir(parent, { recursive: true });
  const folder = await mkdtemp(join(parent, ".patentlab-serve-"));
  return work(folder).catch(async (error) => {
    await rm(folder, { recursive: true, force: true });
    throw error;
  });
}

function importUpload(request: Request, input: Input<"import">, jobs: Jobs): Promise<Response> {
  jobs.assertRoom();
  return withFolder(jobs.uploads, async (folder) => {
    await pipeline(request.env.incoming, createWriteStream(join(folder, input.name)));
    return request.json(jobs.start({ name: "import", input, folder }), 202);
  });
}

function download(request: Request, input: Input<"export">, worker: Worker): Promise<Response> {
  return withFolder(tmpdir(), async (folder) => {
    const { signal } = request.req.raw;
    await worker.call({ name: "export", input, folder }, { signal });
    const name = `applications.${input.format}`;
    const file = createReadStream(join(folder, name), { signal }).on("close", () =>
      rm(folder, { recursive: true, force: true }),
    );
    return request.body(Readable.toWeb(file) as ReadableStream, 200, {
      "content-type": "application/octet-stream",
      "content-disposition": `attachment; filename="${name}"`,
    });
  });
}

export function createApi(workers: Workers, jobs: Jobs): Hono<{ Bindings: HttpBindings }> {
  const special: Record<string, (request: Request, input: never) => Response | Promise<Response>> = {
    import: (request, input) => importUpload(request, input, jobs),
    export: (request, input) => download(request, input, workers.corpus),
    jobs: (request, page) => request.json(pageOf(jobs.all(), page)),
    job: (request, { id }: Input<"job">) => request.json(jobs.find(id)),
    cancel: (request, { id }: Input<"cancel">) => request.json(jobs.cancel(id)),
  };
  const [api, guard] = [new Hono<{ Bindings: HttpBindings }>(), limitLoad()];
  for (const [name, route] of Object.entries<Route>(ROUTES)) {
    api.on(route.method, route.path, guard(route), async (request) => {
      const input = await inputOf(request, route);
      if (special[name]) return special[name](request, input as never);
      if (route.lane === "job") return request.json(jobs.start({ name, input }), 202);
      const bytes = route.upload && new Uint8Array(await request.req.arrayBuffer());
      const json = await workers[route.lane as keyof Workers].call(
        { name, input, bytes },
        { signal: request.req.raw.signal },
      );
      return request.body(json, 200, { "content-type": "application/json" });
    });
  }
  return api.get("/openapi.json", (request) => request.json(describeApi()));
}
