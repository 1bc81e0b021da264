// Pretrained models by name, through the cache that Python's huggingface_hub keeps:
// models--OWNER--NAME/{refs/main, blobs/HASH, snapshots/COMMIT/FILE -> blob}.
// A model that is in the cache is used without asking the hub, so a run does not change when its publisher pushes.
import { existsSync, mkdirSync, readFileSync, renameSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { getHFHubCachePath, getRepoFolderName } from "@huggingface/hub";
import { hasCode, PatentlabError } from "../errors.js";
import { formatBytes, type Monitor, note } from "../progress.js";
import { describeFile, downloadFile, type HubFile } from "./hub-client.js";

const HUB_NAME = /^((?:\w[\w.-]*\/)?\w[\w.-]*)(?:@(\w[\w.-]*))?$/;
const COMMIT = /^[0-9a-f]{40}$/;
const ANNOUNCED_BYTES = 10e6;

/** Files of which any one will do, the best first. */
type Need = readonly string[];

function needsOf(weights: boolean): Need[] {
  return [["config.json"], ["tokenizer.json"], ...(weights ? [["model.safetensors", "pytorch_model.bin"]] : [])];
}

const isMet = (need: Need, folder: string): boolean => need.some((name) => existsSync(join(folder, name)));

function lacks(place: string, need: Need): PatentlabError {
  return new PatentlabError(
    "input",
    `${place} has no ${need.join(" or ")}. Give --backbone a model and tokenizer as transformers' save_pretrained writes them.`,
  );
}

const isOffline = (): boolean =>
  /^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE || process.env.TRANSFORMERS_OFFLINE || "");

function cachedCommit(storage: string, revision: string): string | undefined {
  const ref = join(storage, "refs", revision);
  const commit = existsSync(ref) ? readFileSync(ref, "utf8").trim() : revision;
  return COMMIT.test(commit) ? commit : undefined;
}

async function addToCache(file: HubFile, storage: string, monitor: Monitor): Promise<void> {
  const blob = join(storage, "blobs", file.hash);
  const link = join(storage, "snapshots", file.commit, file.name);
  for (const path of [blob, link]) mkdirSync(dirname(path), { recursive: true });
  if (!existsSync(blob)) {
    if (file.size && file.size > ANNOUNCED_BYTES) {
      note(monitor, `Downloading ${file.repository} (${formatBytes(file.size)}) into ${dirname(storage)}.`);
    }
    await downloadFile(file, blob, monitor);
  }
  try {
    symlinkSync(relative(dirname(link), blob), link);
  } catch (error) {
    // A disk without links holds the file in the snapshot itself, as it does for Python.
    if (hasCode(error, "EPERM", "ENOTSUP")) renameSync(blob, link);
    else if (!hasCode(error, "EEXIST")) throw error;
  }
}

async function fetchModel(repository: string, revision: string, needs: Need[], monitor: Monitor): Promise<string> {
  const storage = join(getHFHubCachePath(), getRepoFolderName({ type: "model", name: repository }));
  const snapshot = (commit: string): string => join(storage, "snapshots", commit);
  const cached = cachedCommit(storage, revision);
  if (cached && needs.every((need) => isMet(need, snapshot(cached)))) return snapshot(cached);
  if (isOffline()) {
    throw new PatentlabError(
      "not-found",
      `${repository} is neither a folder nor complete in ${dirname(storage)}, and the hub is set offline. Unset HF_HUB_OFFLINE, or give --backbone a folder.`,
    );
  }

  const commit = (await describeFile(repository, revision, "config.json", monitor))?.commit;
  if (!commit) {
    throw new PatentlabError(
      "not-found",
      `${repository}: there is no such folder, and the hub has no config.json under that name at "${revision}". Check the name.`,
    );
  }
  const meet = async (need: Need): Promise<boolean> => {
    if (isMet(need, snapshot(commit))) return true;
    for (const name of need) {
      const file = await describeFile(repository, commit, name, monitor);
      if (!file) continue;
      await addToCache({ ...file, commit }, storage, monitor);
      return true;
    }
    return false;
  };
  await meet(["tokenizer_config.json"]);
  for (const need of needs) if (!(await meet(need))) throw lacks(repository, need);
  if (revision !== commit) {
    mkdirSync(join(storage, "refs"), { recursive: true });
    writeFileSync(join(storage, "refs", revision), commit);
  }
  return snapshot(commit);
}

/**
 * The folder that holds a backbone's `config.json`, `tokenizer.json` and, if asked, its weights. A folder that exists
 * is taken as it is; anything else is a hub name, with `@revision` if wanted.
 */
export async function resolveBackbone(
  nameOrFolder: string,
  monitor: Monitor,
  { weights }: { weights: boolean },
): Promise<string> {
  const needs = needsOf(weights);
  const entry = statSync(nameOrFolder, { throwIfNoEntry: false });
  if (entry?.isDirectory()) {
    const unmet = needs.find((need) => !isMet(need, nameOrFolder));
    if (unmet) throw lacks(resolve(nameOrFolder), unmet);
    return resolve(nameOrFolder);
  }
  if (entry) throw new PatentlabError("input", `${nameOrFolder} is a file. Give --backbone the folder that holds it.`);
  const [, repository, revision = "main"] = nameOrFolder.match(HUB_NAME) ?? [];
  if (repository) return fetchModel(repository, revision, needs, monitor);
  throw new PatentlabError(
    "not-found",
    `${nameOrFolder}: there is no such folder. Give --backbone a folder, or a hub name such as FacebookAI/roberta-base.`,
  );
}
