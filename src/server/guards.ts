// Who may ask, and how much.
import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { formatBytes } from "../format.js";
import { Refusal } from "./refusal.js";
import type { Route } from "./routes.js";

const BODY_LIMITS = { json: 25e6, draft: 100e6, records: 10e9 } as const;
const MOST_REQUESTS = 128;
/** Of all the bodies that are in memory at once. */
const MOST_BYTES = 250e6;

export const isLoopback = (host: string): boolean => /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/**
 * Without a token, only a loopback name may be asked for, so a site that points its own name at this machine gets nothing.
 * With or without one, no other site's page may call the API.
 */
export function checkCaller(token: string | undefined): MiddlewareHandler {
  return ({ req }, next) => {
    const [host = "", origin, site] = ["host", "origin", "sec-fetch-site"].map((name) => req.header(name));
    if (token === undefined && !isLoopback(host.replace(/:\d+$/, "")))
      throw new Refusal(
        "forbidden",
        "This server answers only to localhost. Start it with --host and a token for other names.",
      );
    if (!req.path.startsWith("/api/")) return next();
    if ((origin !== undefined && origin.replace(/^https?:\/\//, "") !== host) || site?.endsWith("-site"))
      throw new Refusal("forbidden", "Pages of other sites may not call this server.");
    if (token !== undefined && !timingSafeEqual(digest(req.header("authorization") ?? ""), digest(`Bearer ${token}`)))
      throw new Refusal("unauthorized", "This server needs its token, as `Authorization: Bearer TOKEN`.");
    return next();
  };
}

/** Makes each route's guard. They share one allowance, and refuse before a body is read. */
export function limitLoad(): (route: Route) => MiddlewareHandler {
  let [requests, held] = [0, 0];
  return ({ upload }) =>
    async ({ req }, next) => {
      if (req.header("transfer-encoding")) throw new Refusal("length-required", "Send the body with a Content-Length.");
      const [length, limit] = [Number(req.header("content-length") ?? 0), BODY_LIMITS[upload ?? "json"]];
      if (length > limit) throw new Refusal("too-large", `The request is larger than ${formatBytes(limit)}.`);
      const bytes = upload === "records" ? 0 : length;
      if (requests >= MOST_REQUESTS || held + bytes > MOST_BYTES)
        throw new Refusal("busy", "The server has too many requests in hand. Try again in a moment.");
      [requests, held] = [requests + 1, held + bytes];
      try {
        await next();
      } finally {
        [requests, held] = [requests - 1, held - bytes];
      }
    };
}
