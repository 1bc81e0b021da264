import * as z from "zod";
import { VERSION } from "../package.js";
import { STATUS_OF } from "./refusal.js";
import { ROUTES, type Route } from "./routes.js";

const schemaOf = (schema: z.ZodType): z.core.JSONSchema.BaseSchema => {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input" });
  return rest;
};
const asJson = (schema: object): object => ({ "application/json": { schema } });
const AS_FILE = { "application/octet-stream": {} };
const named = (name: string): object => ({ $ref: `#/components/schemas/${name}` });

const failure = z.object({ code: z.enum(Object.keys(STATUS_OF)), message: z.string() });
const SCHEMAS = {
  Error: z.object({ error: failure }),
  Page: z.object({ items: z.array(z.looseObject({})), total: z.int(), offset: z.int(), limit: z.int() }),
  Job: z.looseObject({
    id: z.string(),
    state: z.enum(["waiting", "running", "done", "failed", "cancelled"]),
    progress: z.looseObject({ step: z.string(), done: z.number(), total: z.number().optional() }).nullable(),
    messages: z.array(z.string()),
    result: z.looseObject({}).nullable(),
    error: failure.nullable(),
  }),
};

function operationOf(name: string, { method, path, summary, input, lane, upload }: Route): object {
  const { properties = {}, required = [] } = schemaOf(input);
  const placeOf = (key: string): string =>
    path.includes(`:${key}`) ? "path" : method === "POST" && !upload ? "body" : "query";
  const fields = Object.entries(properties);
  const body = {
    type: "object",
    properties: Object.fromEntries(fields.filter(([key]) => placeOf(key) === "body")),
    required: required.filter((key) => placeOf(key) === "body"),
    additionalProperties: false,
  };
  const result = "offset" in properties ? named("Page") : path.startsWith("/jobs") ? named("Job") : { type: "object" };
  return {
    operationId: name,
    summary,
    parameters: fields.flatMap(([key, schema]) =>
      placeOf(key) === "body" ? [] : { name: key, in: placeOf(key), required: required.includes(key), schema },
    ),
    ...(method === "POST" && { requestBody: { required: true, content: upload ? AS_FILE : asJson(body) } }),
    responses: {
      [lane === "job" ? 202 : 200]: { description: summary, content: name === "export" ? AS_FILE : asJson(result) },
      default: { description: "A refusal or a failure", content: asJson(named("Error")) },
    },
  };
}

export function describeApi(): object {
  const paths: Record<string, object> = {};
  for (const [name, route] of Object.entries(ROUTES)) {
    const path = route.path.replace(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(name, route) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "patentlab", version: VERSION },
    servers: [{ url: "/api/v1" }],
    security: [{}, { token: [] }],
    paths,
    components: {
      schemas: Object.fromEntries(Object.entries(SCHEMAS).map(([name, schema]) => [name, schemaOf(schema)])),
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
    },
  };
}
