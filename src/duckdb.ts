import { createRequire } from "node:module";
import type * as Api from "@duckdb/node-api";

// Importing a CommonJS package makes Node scan all of its files for names, which doubles the time that it takes.
export const duckdb: typeof Api = createRequire(import.meta.url)("@duckdb/node-api");

export interface Database extends Disposable {
  readonly instance: Api.DuckDBInstance;
  readonly connection: Api.DuckDBConnection;
}

/** Opens an in-memory DuckDB that never downloads an extension. `settings` are DuckDB's own. */
export async function openDatabase(settings: Record<string, string> = {}): Promise<Database> {
  const instance = await duckdb.DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    ...settings,
  });
  const connection = await instance.connect();
  return {
    instance,
    connection,
    [Symbol.dispose](): void {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

/** A string as an SQL literal, for the places where DuckDB takes no parameter. */
export function sqlString(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function sqlName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
