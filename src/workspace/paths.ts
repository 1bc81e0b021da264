import { homedir } from "node:os";
import { join, resolve } from "node:path";

export interface WorkspaceOptions {
  /** The folder that holds the corpus and the models. Default: `PATENTLAB_WORKSPACE`, else `~/.patentlab`. */
  workspace?: string;
}

export interface WorkspacePaths {
  root: string;
  corpus: string;
  models: string;
  index: string;
  studies: string;
  /** Checkpoints of training runs that have not finished. */
  runs: string;
  downloads: string;
  /** Where a file that was sent to the server waits for its import. */
  uploads: string;
}

export function workspacePaths(workspace: string | undefined): WorkspacePaths {
  const root = resolve(workspace || process.env.PATENTLAB_WORKSPACE || join(homedir(), ".patentlab"));
  return {
    root,
    corpus: join(root, "corpus"),
    models: join(root, "models"),
    index: join(root, "index"),
    studies: join(root, "studies"),
    runs: join(root, "runs"),
    downloads: join(root, "downloads"),
    uploads: join(root, "uploads"),
  };
}

/** What all workspaces share and can be made again: the neural runtime and the demo. */
export function cacheFolder(): string {
  return resolve(
    process.env.PATENTLAB_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "patentlab"),
  );
}
