// Checks users' SQL on DuckDB's own parse tree: one SELECT, which reads nothing but the corpus.
import { sqlString } from "../duckdb.js";
import { PatentlabError } from "../errors.js";
import { TEXT_FIELDS } from "./columns.js";
import type { Session } from "./session.js";

const HARMLESS_TABLE_FUNCTIONS = ["range", "generate_series", "unnest", "json_each", "json_tree"];
const SCHEMAS = ["", "main", "information_schema"];

interface Parse {
  error: boolean;
  error_type?: string;
  error_message?: string;
  statements?: unknown[];
}

/** The parts of a parse tree's node that are looked at here. */
interface SyntaxNode {
  type?: unknown;
  function?: { function_name?: string };
  catalog_name?: string;
  schema_name?: string;
  table_name?: string;
  column_names?: string[];
}

function* nodesOf(tree: unknown): Generator<SyntaxNode> {
  const pending = [tree];
  while (pending.length > 0) {
    const node = pending.pop();
    if (typeof node !== "object" || node === null) continue;
    yield node;
    for (const child of Object.values(node)) pending.push(child);
  }
}

/** Throws unless `sql` is one read-only query. Returns whether it may need the long text. `what` names it in errors. */
export async function checkQuery(session: Session, sql: string, what: string): Promise<{ readsText: boolean }> {
  const refuse = (cause: string): PatentlabError => new PatentlabError("usage", `${what} ${cause}.`);
  if (sql.includes("\0")) throw refuse("holds a NUL character. Remove it");
  const { tree } = await session.row<{ tree: string }>(`SELECT json_serialize_sql(${sqlString(sql)}) AS tree`);
  const parse: Parse = JSON.parse(tree);
  if (parse.error_type === "parser") throw refuse(`is not valid SQL: ${parse.error_message}`);
  if (parse.error || parse.statements?.length !== 1)
    throw refuse("may only read: give one SELECT, and nothing after it");
  let readsText = false;
  for (const node of nodesOf(parse.statements)) {
    if (node.type === "TABLE_FUNCTION" && !HARMLESS_TABLE_FUNCTIONS.includes(node.function?.function_name ?? "")) {
      throw refuse(`may read only the corpus, so it cannot call ${node.function?.function_name}()`);
    }
    // DuckDB reads a file when its name, with a dot in it, stands for a table.
    const isFile = node.table_name?.includes(".") || node.catalog_name || !SCHEMAS.includes(node.schema_name ?? "");
    if (node.type === "BASE_TABLE" && isFile) throw refuse("may read only the tables applications and class_titles");
    const column = node.type === "COLUMN_REF" ? node.column_names?.at(-1)?.toLowerCase() : undefined;
    readsText ||= node.type === "STAR" || TEXT_FIELDS.some((field) => field === column);
  }
  return { readsText };
}

/** As `checkQuery`, for one condition. */
export async function checkCondition(session: Session, condition: string): Promise<{ readsText: boolean }> {
  // Bare, it cannot close a bracket that it did not open. In brackets, it cannot go on with another clause.
  await checkQuery(session, `SELECT 1 WHERE (${condition}\n)`, "--where");
  return checkQuery(session, `SELECT 1 WHERE ${condition}`, "--where");
}
