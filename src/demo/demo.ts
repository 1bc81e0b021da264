import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fetchHupd } from "../corpus/fetch-hupd.js";
import { importFiles } from "../corpus/import-files.js";
import { PatentlabError } from "../errors.js";
import { type Monitor, note } from "../progress.js";
import { type Review, reviewDraft } from "../review/review-draft.js";
import { prepareReviews } from "../review/setup.js";
import { writeGeneratedCorpus } from "../sources/generator/write-generated-corpus.js";
import { outcomeSchema } from "../tasks/acceptance/assess.js";
import { type ExplainedPrediction, explain } from "../tasks/explain.js";
import type { ModelInfo } from "../tasks/saved/manifest.js";
import { ModelFolder } from "../tasks/saved/model-folder.js";
import { readHeldOut } from "../tasks/saved/records.js";
import { train } from "../tasks/train.js";
import { type WorkspaceOptions, workspacePaths } from "../workspace/paths.js";
import { SAMPLE_DRAFT } from "./sample-draft.js";

export interface DemoOptions extends WorkspaceOptions, Monitor {
  /** Use the generated corpus without trying to download HUPD's sample. */
  offline?: boolean;
}

export interface DemoResult {
  /** The demo's own workspace, in the folder `demo` of the one given. */
  workspace: string;
  data: "hupd-sample" | "generated";
  model: ModelInfo<"acceptance">;
  /** One held-out application, scored. */
  prediction: ExplainedPrediction<"acceptance">;
  /** The path of a sample draft, and its review. */
  draft: string;
  review: Review;
}

const NAME = "demo";
const GENERATED = { count: 6000, seed: 1 };

/** Whether the sample could be had. */
async function importSample(workspace: string, monitor: Monitor): Promise<boolean> {
  try {
    await fetchHupd({ workspace, sample: true, import: true, ...monitor });
    return true;
  } catch (error) {
    if (!(error instanceof PatentlabError) || error.code !== "network") throw error;
    note(monitor, `HUPD's January 2016 sample cannot be downloaded. ${error.message}`);
    return false;
  }
}

async function importGenerated(workspace: string, monitor: Monitor): Promise<void> {
  note(monitor, "Using a generated corpus in place of HUPD's sample. No application in it is real.");
  const { downloads } = workspacePaths(workspace);
  const archive = join(downloads, "generated.tar.gz");
  await mkdir(downloads, { recursive: true });
  await writeGeneratedCorpus(archive, { ...GENERATED, ...monitor });
  await importFiles({ workspace, paths: [archive], ...monitor });
}

/**
 * Builds a small corpus, trains the default models on it, scores one application and reviews a sample draft. The
 * user's own corpus and models are not touched.
 *
 * @example
 * const { model, prediction } = await demo({ offline: true });
 */
export async function demo(options: DemoOptions = {}): Promise<DemoResult> {
  const monitor = { onProgress: options.onProgress, signal: options.signal };
  // Real and generated records never share a corpus.
  const workspaceFor = (data: DemoResult["data"]): string => join(workspacePaths(options.workspace).root, "demo", data);
  const data =
    !options.offline && (await importSample(workspaceFor("hupd-sample"), monitor)) ? "hupd-sample" : "generated";
  const workspace = workspaceFor(data);
  if (data === "generated") await importGenerated(workspace, monitor);

  const model = await train({
    workspace,
    task: "acceptance",
    name: NAME,
    text: ["title", "abstract", "claims"],
    force: true,
    ...monitor,
  });
  const [first] = await readHeldOut(new ModelFolder(workspace, NAME).path, outcomeSchema);
  const prediction = await explain({ workspace, name: NAME, task: "acceptance", application: first!.id, ...monitor });
  await prepareReviews(["subject", "art-unit"], {}, { workspace, ...monitor });
  const draft = join(workspace, "sample-draft.md");
  await writeFile(draft, SAMPLE_DRAFT);
  return { workspace, data, model, prediction, draft, review: await reviewDraft({ workspace, draft, ...monitor }) };
}
