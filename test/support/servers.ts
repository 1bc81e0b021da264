import { once } from "node:events";
import { createServer } from "node:http";
import { afterEach } from "vitest";

const started = [];
afterEach(() => {
  for (const server of started.splice(0)) server.close().closeAllConnections();
});

/** A server on the loopback interface, until the test ends. `requests` records what it was asked. */
export async function serve(handle) {
  const requests = [];
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    const asked = {
      method: request.method,
      path: pathname,
      query: Object.fromEntries(searchParams),
      headers: request.headers,
    };
    handle(asked, response, requests.push(asked));
  });
  started.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** Serves `bytes` as a file store does, with ranges. With `cutAfter`, the connection drops after that many bytes. */
export function sendFile({ headers }, response, bytes, cutAfter?) {
  const start = Number(/^bytes=(\d+)-$/.exec(headers.range ?? "")?.[1] ?? 0);
  const range = start > 0 ? { "content-range": `bytes ${start}-${bytes.length - 1}/${bytes.length}` } : {};
  response.writeHead(start > 0 ? 206 : 200, { "content-length": bytes.length - start, ...range });
  if (cutAfter === undefined) response.end(bytes.subarray(start));
  else response.write(bytes.subarray(start, start + cutAfter), () => setTimeout(() => response.destroy(), 50));
}

export const PORTAL_KEY = "the-secret-key";

/**
 * The Open Data Portal: it wants its key, answers with `replies` by path, and redirects downloads of `files` to a
 * store at another origin. A reply may be a function of the query.
 */
export async function servePortal(replies, files = {}) {
  const store = await serve((request, response) => sendFile(request, response, files[request.path]));
  const portal = await serve(({ path, query, headers }, response) => {
    const file = path.replace("/datasets/products/files", "");
    const reply = typeof replies[path] === "function" ? replies[path](query) : replies[path];
    if (headers["x-api-key"] !== PORTAL_KEY) response.writeHead(headers["x-api-key"] ? 403 : 401).end();
    else if (files[file]) response.writeHead(302, { location: `${store.url}${file}?Signature=abc` }).end();
    else if (reply) response.end(JSON.stringify(reply));
    else response.writeHead(404).end('{"code":404,"error":"Not Found"}');
  });
  return { portal, store, connection: { baseUrl: portal.url, apiKey: PORTAL_KEY, wait: async () => {} } };
}
