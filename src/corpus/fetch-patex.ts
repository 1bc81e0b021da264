import { join } from "node:path";
import { note } from "../progress.js";
import { listProduct, openPortal, type PortalOptions, productDownload } from "../sources/fetch/portal.js";
import { patexFiles } from "../sources/fetch/products.js";
import { workspacePaths } from "../workspace/paths.js";
import { type FetchOptions, type FetchReport, fetchFiles, lockDownloads, requireImportFor } from "./fetch-files.js";

export interface FetchPatexOptions extends FetchOptions, PortalOptions {
  /** The year that names a release. Default: the newest. */
  release?: number;
  /** False leaves out the largest table. Every abandoned application then counts as rejected. */
  transactions?: boolean;
}

/**
 * Downloads the tables of the USPTO's Patent Examination Research Dataset that give outcomes, examiners and parents.
 * It needs a key for the Open Data Portal.
 *
 * @example
 * await fetchPatex({ apiKey: process.env.USPTO_API_KEY, import: true });
 */
export async function fetchPatex(options: FetchPatexOptions = {}): Promise<FetchReport> {
  requireImportFor(options.cohort, options);
  const portal = openPortal(options, options);
  await using _lock = await lockDownloads(options);
  const tables = [
    "application_data",
    "continuity_parents",
    ...(options.transactions === false ? [] : ["transactions"]),
  ];
  const { release, files } = patexFiles(await listProduct(portal, "ECOPAIR"), tables, options.release);
  const unpacking = options.import ? " Each table is unpacked while it is imported, to about six times its size." : "";
  note(options, `This is the ${release} release of PatEx.${unpacking}`);
  const folder = join(workspacePaths(options.workspace).downloads, "patex", String(release));
  const downloads = files.map((file) => productDownload(portal, file, join(folder, file.fileName)));
  return await fetchFiles(portal, [{ downloads, cohort: options.cohort }], options);
}
