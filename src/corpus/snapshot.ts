// The corpus as one manifest describes it, as SQL. An import that commits meanwhile changes nothing here.
import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Monitor } from "../progress.js";
import { workspacePaths } from "../workspace/paths.js";
import type { Cohort } from "./cohort.js";
import { type Folder, IDS_PER_FILE, nameList, TEXT_FIELDS } from "./columns.js";
import { type Manifest, readManifest } from "./manifest.js";
import { Session, scan } from "./session.js";
import { digestOf } from "./text-measures.js";

/** The numbers of a manifest's files in one folder. */
export function filesOf(manifest: Manifest, folder: Folder): number[] {
  if (folder === "metadata") return manifest.metadata.map((shard) => shard.file);
  if (folder === "examiners") return manifest.examiners;
  const read = manifest.batches.flatMap((batch) => batch.files[folder]);
  return folder === "text" ? [...read, ...manifest.combinedText] : read;
}

/** The files that hold the rows whose `text_id` or `record_id` is `column` in `rows`. */
export async function filesHolding(session: Session, column: string, rows: string): Promise<number[]> {
  const files = await session.rows<{ file: number }>(
    `SELECT DISTINCT (${column} // ${IDS_PER_FILE})::INTEGER AS file FROM ${rows} WHERE ${column} IS NOT NULL ORDER BY 1`,
  );
  return files.map(({ file }) => file);
}

export class Snapshot {
  readonly root: string;
  readonly manifest: Manifest;

  constructor(root: string, manifest: Manifest) {
    this.root = root;
    this.manifest = manifest;
  }

  static async of(workspace: string | undefined): Promise<Snapshot> {
    const root = workspacePaths(workspace).corpus;
    return new Snapshot(root, await readManifest(root));
  }

  get size(): number {
    return this.manifest.metadata.reduce((sum, shard) => sum + shard.rows, 0);
  }

  get generated(): number {
    return this.manifest.metadata.reduce((sum, shard) => sum + shard.generated, 0);
  }

  /** The same for the same applications, however and in whatever order they were imported. */
  get fingerprint(): string {
    return digestOf(String(this.manifest.metadata.reduce((sum, shard) => sum + BigInt(shard.digest), 0n)));
  }

  /** A session in which `examiners` and `class_titles` are defined. It writes nothing in the workspace. */
  async connect(monitor: Monitor = {}): Promise<Session> {
    const session = await Session.open(this.root, join(tmpdir(), `patentlab-${randomUUID()}`), monitor, {});
    try {
      await this.defineLookups(session);
      return session;
    } catch (error) {
      session[Symbol.dispose]();
      throw error;
    }
  }

  async defineLookups(session: Session): Promise<void> {
    await session.run(`
      CREATE OR REPLACE VIEW examiners AS FROM ${this.scan("examiners")};
      CREATE OR REPLACE VIEW class_titles AS
        SELECT symbol, arg_max(title, (batch, title)) AS title FROM ${this.scan("titles")} GROUP BY symbol`);
  }

  scan(folder: Folder, files: readonly number[] = filesOf(this.manifest, folder)): string {
    return scan(this.root, folder, files);
  }

  /** SQL for `rows` of metadata as queries see them: with the chosen label in `decision`, and with `examiner`. */
  applications(labels?: Cohort["labels"], rows: string = this.scan("metadata")): string {
    return `(
      SELECT stored.* REPLACE (${labels === "published" ? "published_decision" : "decision"} AS decision),
        coalesce(stored.examiner_id, examiners.examiner_id, stored.examiner_name_key) AS examiner
      FROM ${rows} AS stored LEFT JOIN examiners USING (examiner_name_key))`;
  }

  /** SQL for `rows` with their long text, which is in `files`. */
  async withText(session: Session, rows: string, files?: readonly number[]): Promise<string> {
    // The text must stream past a table of the metadata. Left to choose, DuckDB may try to hold the text instead.
    await session.run("SET disabled_optimizers = 'join_order,build_side_probe_side'");
    return `(
      SELECT chosen.*, ${nameList(TEXT_FIELDS)}
      FROM ${this.scan("text", files)} RIGHT JOIN ${rows} AS chosen USING (text_id))`;
  }

  /** Defines the view `applications` for users' SQL. */
  async defineApplications(session: Session, labels: Cohort["labels"], withText: boolean): Promise<void> {
    const rows = this.applications(labels);
    await session.run(
      `CREATE OR REPLACE VIEW applications AS FROM ${withText ? await this.withText(session, rows) : rows}`,
    );
  }
}
