// Pretrained models by name, through the cache that Python's huggingface_hub keeps:
// models--OWNER--NAME/{refs/main, blobs/HASH, snapshots/COMMIT/FILE -> blob}.
// A model that is in the cache is used without asking the hub, so a run does not change when its publisher pushes.

import { existsSync, mkdirSync, readFileSync, renameSync, statSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { hubCache, isHubOffline, openHub } from "../download/hub.js";
import type { Connection, Service } from "../download/service.js";
import { hasCode, PatentlabError } from "../errors.js";
import { formatBytes } from "../format.js";
import { type Monitor, note, throwIfCancelled } from "../progress.js";
import { replaceFile } from "../workspace/durable.js";
import { acquireLock } from "../workspace/lock.js";
import { describeFile, downloadBlob, type HubFile } from "./hub-client.js";

const HUB_NAME = /^((?:\w[\w.-]*\/)?\w[\w.-]*)(?:@(\w[\w.-]*(?:\/\w[\w.-]*)*))?$/;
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

function cachedCommit(storage: string, revision: string): string | undefined {
  const ref = join(storage, "refs", revision);
  const commit = existsSync(ref) ? readFileSync(ref, "utf8").trim() : revision;
  return COMMIT.test(commit) ? commit : undefined;
}

/** Waits while another process downloads the same model. */
async function lockModel(storage: string, monitor: Monitor): Promise<AsyncDisposable> {
  for (let tries = 0; ; tries++) {
    try {
      return await acquireLock(join(dirname(storage), ".locks", basename(storage), "patentlab.lock"), "a download");
    } catch (error) {
      if (!hasCode(error, "locked")) throw error;
      if (tries === 0) note(monitor, "Waiting for another download of this model.");
      await setTimeout(200);
      throwIfCancelled(monitor);
    }
  }
}

async function addToCache(hub: Service, file: HubFile, storage: string): Promise<void> {
  const blob = join(storage, "blobs", file.hash);
  const link = join(storage, "snapshots", file.commit, file.name);
  for (const path of [blob, link]) mkdirSync(dirname(path), { recursive: true });
  if (!existsSync(blob)) {
    if (file.size && file.size > ANNOUNCED_BYTES) {
      note(hub.monitor, `Downloading ${file.repository} (${formatBytes(file.size)}) into ${dirname(storage)}.`);
    }
    await downloadBlob(hub, file, blob);
  }
  try {
    symlinkSync(relative(dirname(link), blob), link);
  } catch (error) {
    // A disk without links holds the file in the snapshot itself, as it does for Python.
    if (hasCode(error, "EPERM", "ENOTSUP")) renameSync(blob, link);
    else if (!hasCode(error, "EEXIST")) throw error;
  }
}

async function fetchModel(
  repository: string,
  revision: string,
  needs: Need[],
  monitor: Monitor & Connection,
): Promise<string> {
  const storage = join(hubCache(), `models--${repository.replace("/", "--")}`);
  const snapshot = (commit: string): string => join(storage, "snapshots", commit);
  const cached = cachedCommit(storage, revision);
  if (cached && needs.every((need) => isMet(need, snapshot(cached)))) return snapshot(cached);
  if (isHubOffline()) {
    throw new PatentlabError(
      "not-found",
      `${repository} is neither a folder nor complete in ${dirname(storage)}, and the hub is set offline. Unset HF_HUB_OFFLINE, or give --backbone a folder.`,
    );
  }

  const hub = openHub(monitor, monitor);
  const commit = (await describeFile(hub, repository, revision, "config.json"))?.commit;
  if (!commit) {
    throw new PatentlabError(
      "not-found",
      `${repository}: there is no such folder, and the hub has no config.json under that name at "${revision}". Check the name.`,
    );
  }
  const meet = async (need: Need): Promise<boolean> => {
    if (isMet(need, snapshot(commit))) return true;
    for (const name of need) {
      const file = await describeFile(hub, repository, commit, name);
      if (!file) continue;
      await addToCache(hub, { ...file, commit }, storage);
      return true;
    }
    return false;
  };
  await using _lock = await lockModel(storage, monitor);
  await meet(["tokenizer_config.json"]);
  for (const need of needs) if (!(await meet(need))) throw lacks(repository, need);
  if (revision !== commit) {
    const ref = join(storage, "refs", revision);
    mkdirSync(dirname(ref), { recursive: true });
    await replaceFile(ref, commit);
  }
  return snapshot(commit);
}

/**
 * The folder that holds a backbone's `config.json`, `tokenizer.json` and, if asked, its weights. A folder that exists
 * is taken as it is; anything else is a hub name, with `@revision` if wanted.
 */
export async function resolveBackbone(
  nameOrFolder: string,
  monitor: Monitor & Connection,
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
