// The USPTO's Open Data Portal: its rules for requests, and its lists of bulk files.
import * as z from "zod";
import type { Download } from "../../download/download-file.js";
import { type Connection, Service } from "../../download/service.js";
import { PatentlabError } from "../../errors.js";
import type { Monitor } from "../../progress.js";

const PORTAL_URL = "https://api.uspto.gov/api/v1";
const MAX_FILES = 20_000;

export interface PortalOptions extends Connection {
  /** Default: `USPTO_API_KEY`. */
  apiKey?: string;
}

export function openPortal({ baseUrl, fetch, wait, apiKey }: PortalOptions, monitor: Monitor): Service {
  const value = (apiKey ?? process.env.USPTO_API_KEY)?.trim();
  if (!value) {
    throw new PatentlabError(
      "usage",
      "The USPTO's Open Data Portal needs a key. Get one at https://data.uspto.gov and put it in USPTO_API_KEY.",
    );
  }
  return new Service(
    {
      name: "the USPTO's portal",
      baseUrl: baseUrl || process.env.USPTO_API_URL || PORTAL_URL,
      credential: { variable: "USPTO_API_KEY", header: "x-api-key", value },
      patienceMs: 60_000,
      // Its limits: 4 requests a second, 5 files in 10 seconds, 5 seconds after a 429, and one file 20 times a year.
      pauseMs: { request: 250, download: 2000 },
      retryMs: 5000,
      requestsPerFile: 5,
      fetch,
      wait,
    },
    monitor,
  );
}

/** An address from one of the portal's replies. A mirror's replies may still name the portal itself. */
export function portalUrl(portal: Service, url: string): string {
  return url.startsWith(`${PORTAL_URL}/`) ? portal.baseUrl + url.slice(PORTAL_URL.length) : url;
}

/** Checks a reply against what is needed of it. */
export function parseReply<T>(portal: Service, url: string, schema: z.ZodType<T>, reply: unknown): T {
  const result = schema.safeParse(reply);
  if (result.success) return result.data;
  throw portal.unexpected(url, `${result.error.issues[0]!.path.join(".") || "its content"} is missing or malformed`);
}

const productFile = z.object({
  fileName: z.string(),
  fileSize: z.number().int().nonnegative(),
  fileDownloadURI: z.url(),
  fileTypeText: z.string().nullish(),
  fileDataToDate: z.string().nullish(),
  fileLastModifiedDateTime: z.string().nullish(),
});

export type ProductFile = z.infer<typeof productFile>;

const productReply = z.object({
  bulkDataProductBag: z.array(
    z.object({ productFileBag: z.object({ fileDataBag: z.array(productFile).nullish() }).nullish() }),
  ),
});

export async function listProduct(
  portal: Service,
  product: string,
  query: Record<string, string> = {},
): Promise<ProductFile[]> {
  const files = new Map<string, ProductFile>();
  // The specification gives neither a page's size nor a total, so the list ends with a page that adds nothing.
  for (let offset = 0; ; ) {
    const parameters = new URLSearchParams({
      includeFiles: "true",
      ...query,
      ...(offset > 0 && { offset: `${offset}` }),
    });
    const url = `${portal.baseUrl}/datasets/products/${product}?${parameters}`;
    const reply = await portal.json(url, offset > 0 ? [400, 404] : [404]);
    const page = reply
      ? parseReply(portal, url, productReply, reply).bulkDataProductBag[0]?.productFileBag?.fileDataBag
      : [];
    const before = files.size;
    for (const file of page ?? []) files.set(file.fileDownloadURI, file);
    if (files.size === before) return [...files.values()];
    if (files.size > MAX_FILES) throw portal.unexpected(url, "the list has no end");
    // A page may also list the product's documents, whatever its offset. Counting too few only repeats some files.
    offset += Math.max(1, page!.filter(({ fileTypeText }) => (fileTypeText ?? "Data") === "Data").length);
  }
}

export function productDownload(portal: Service, file: ProductFile, path: string): Download {
  return {
    url: portalUrl(portal, file.fileDownloadURI),
    path,
    size: file.fileSize,
    version: file.fileLastModifiedDateTime ?? undefined,
  };
}
