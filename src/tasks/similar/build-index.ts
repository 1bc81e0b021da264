import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, sep } from "node:path";
import * as z from "zod";
import { Snapshot } from "../../corpus/snapshot.js";
import { PatentlabError } from "../../errors.js";
import { dot } from "../../metrics/vectors.js";
import type { RunContext } from "../../models/model.js";
import { SECTIONS, type Section } from "../../patent/application.js";
import { note } from "../../progress.js";
import { INDEX_VERSION, type IndexManifest, manifestPath, readIndexManifest } from "../../search/manifest.js";
import { type Searched, SearchIndex } from "../../search/search-index.js";
import { type IndexChange, updateSegments } from "../../search/update-index.js";
import type { Embedder } from "../../search/vectors.js";
import { validateOptions } from "../../validate.js";
import { acquireLock } from "../../workspace/lock.js";
import { type WorkspaceOptions, workspacePaths } from "../../workspace/paths.js";
import { backboneIn } from "../saved/backbone.js";
import { deviceSchema } from "../train-options.js";

export interface IndexOptions extends WorkspaceOptions, RunContext {
  /** Default: those of the index that is there, else the title, abstract and claims. */
  text?: Section[];
  /**
   * Also index meaning, with `minilm` or another of our encoders, a saved language model, a hub name or a folder.
   * `none` drops it. Default: that of the index that is there.
   */
  encoder?: string;
  /** Start from nothing. Other sections or another encoder do so too. */
  rebuild?: boolean;
}

export interface IndexReport extends Searched, IndexChange {
  text: Section[];
  encoder: string | null;
}

const INDEXED_SECTIONS: Section[] = ["title", "abstract", "claims"];
const PROBE = "A pump comprising a rotor and a seal.";
/** The same weights give at least this cosine in any number format. */
const SAME_PROBE = 0.999;

const optionsSchema = deviceSchema.extend({
  text: z.array(z.enum(SECTIONS)).min(1).optional(),
  encoder: z.string().min(1).optional(),
});

/** The index's encoder, which must still have the weights that the index was made with. */
export async function openIndexEncoder(
  encoder: NonNullable<IndexManifest["encoder"]>,
  context: WorkspaceOptions & RunContext,
): Promise<Embedder> {
  const name = encoder.name.startsWith("./")
    ? join(workspacePaths(context.workspace).root, encoder.name)
    : encoder.name;
  const embedder = await (await import("../../models/encoder/embedder.js")).openEmbedder(name, context);
  const probe = await embedder.embed([PROBE], {});
  if (encoder.probe.length === 0) encoder.probe = [...probe];
  if (probe.length === encoder.probe.length && dot(probe, encoder.probe) > SAME_PROBE) return embedder;
  await embedder[Symbol.asyncDispose]();
  throw new PatentlabError(
    "storage",
    `${encoder.name} has other weights than when the index was made. Run \`patentlab index --rebuild\`.`,
  );
}

/** A folder within the workspace is named from there, so that the workspace can be moved. */
function storedName(workspace: string | undefined, encoder: string): string {
  const [name, root] = [backboneIn(workspace, encoder), `${workspacePaths(workspace).root}${sep}`];
  return name.startsWith(root) ? `./${name.slice(root.length).replaceAll(sep, "/")}` : name;
}

/** The manifest that is there if it suits the options, else an empty one whose files will not collide with any there. */
async function startingManifest(root: string, options: IndexOptions): Promise<IndexManifest> {
  const old = await readIndexManifest(root).catch((error) => {
    if (!options.rebuild) throw error;
    return undefined;
  });
  const sections = SECTIONS.filter((section) => (options.text ?? old?.sections ?? INDEXED_SECTIONS).includes(section));
  const asked = options.encoder === undefined ? old?.encoder?.name : storedName(options.workspace, options.encoder);
  const name = asked === "none" ? undefined : asked;
  if (old && !options.rebuild) {
    if (old.sections.join() === sections.join() && name === old.encoder?.name) return old;
    note(options, "The index has other sections or another encoder, so it is built anew.");
  }
  const nextFile = (await readdir(root)).reduce((next, file) => Math.max(next, Number.parseInt(file, 10) + 1 || 0), 1);
  const encoder = name === undefined ? null : { name, probe: [], centre: null };
  return { version: INDEX_VERSION, corpusFingerprint: "", sections, encoder, nextFile, segments: [] };
}

/**
 * Builds the search index, or brings it up to date with the corpus. Searches may run meanwhile.
 *
 * @example
 * const { applications } = await buildIndex({ encoder: "minilm" });
 */
export async function buildIndex(options: IndexOptions = {}): Promise<IndexReport> {
  validateOptions(optionsSchema, options);
  const { index: root, corpus } = workspacePaths(options.workspace);
  const snapshot = await Snapshot.of(options.workspace);
  if (snapshot.size === 0 && !existsSync(manifestPath(root)))
    throw new PatentlabError("input", `${corpus} is empty. Fill it with \`patentlab import\` first.`);
  await using _lock = await acquireLock(join(root, "lock"), "indexing");
  const manifest = await startingManifest(root, options);
  let change: IndexChange = { added: 0, dropped: 0 };
  if (manifest.corpusFingerprint !== snapshot.fingerprint) {
    await using embedder = manifest.encoder ? await openIndexEncoder(manifest.encoder, options) : undefined;
    change = await updateSegments(root, manifest, snapshot, embedder, options);
  }
  using index = await SearchIndex.open(root);
  return {
    ...index.select({}).searched,
    ...change,
    text: manifest.sections,
    encoder: manifest.encoder?.name ?? null,
  };
}
