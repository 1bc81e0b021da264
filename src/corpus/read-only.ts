// Checks users' SQL on DuckDB's own parse tree: one SELECT, which reads nothing but the corpus.
import { sqlString } from "../duckdb.js";
import { PatentlabError } from "../errors.js";
import { TEXT_FIELDS } from "./columns.js";
import type { Session } from "./session.js";

const HARMLESS_TABLE_FUNCTIONS = ["range", "generate_series", "unnest", "json_each", "json_tree"];
const SCHEMAS: Readonly<Record<string, string[]>> = {
  main: ["applications", "examiners", "class_titles"],
  information_schema: ["tables", "columns"],
};
const RANDOM_FUNCTION = /^(random|uuid(v\d)?|gen_random_uuid)$/;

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
  alias?: string;
  function_name?: string;
  /** Of a function. */
  schema?: string;
  sample?: unknown;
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
export async function checkQuery(
  session: Session,
  sql: string,
  what: string,
): Promise<{ readsText: boolean; isRandom: boolean }> {
  const refuse = (cause: string): PatentlabError => new PatentlabError("usage", `${what} ${cause}.`);
  if (sql.includes("\0")) throw refuse("holds a NUL character. Remove it");
  const { tree } = await session.row<{ tree: string }>(`SELECT json_serialize_sql(${sqlString(sql)}) AS tree`);
  const parse: Parse = JSON.parse(tree);
  if (parse.error_type === "parser") throw refuse(`is not valid SQL: ${parse.error_message}`);
  if (parse.error || parse.statements?.length !== 1)
    throw refuse("may only read: give one SELECT, and nothing after it");
  const nodes = [...nodesOf(parse.statements)];
  const wholeRows = new Set(
    nodes
      .filter(({ type }) => type === "BASE_TABLE")
      .map((node): string | undefined => (node.alias || node.table_name!).toLowerCase()),
  );
  let [readsText, isRandom] = [false, false];
  for (const node of nodes) {
    if (node.type === "TABLE_FUNCTION" && !HARMLESS_TABLE_FUNCTIONS.includes(node.function?.function_name ?? "")) {
      throw refuse(`may read only the corpus, so it cannot call ${node.function?.function_name}()`);
    }
    // DuckDB reads a file when its name stands for a table, and `main.csv` is such a name.
    const { table_name: table = "", schema_name: schema = "" } = node;
    const isKnown =
      schema === "" ||
      (Object.hasOwn(SCHEMAS, schema.toLowerCase()) && SCHEMAS[schema.toLowerCase()]!.includes(table.toLowerCase()));
    if (node.type === "BASE_TABLE" && (table.includes(".") || node.catalog_name || !isKnown))
      throw refuse(`may read only the tables ${SCHEMAS.main!.join(", ")}`);
    // `abstract.upper()` names a column as a function's schema, and a table's name stands for its whole row.
    const named = (node.type === "COLUMN_REF" ? node.column_names?.at(-1) : node.schema)?.toLowerCase();
    readsText ||= node.type === "STAR" || wholeRows.has(named) || TEXT_FIELDS.some((field) => field === named);
    isRandom ||= Boolean(node.sample) || RANDOM_FUNCTION.test(node.function_name ?? "");
  }
  return { readsText, isRandom };
}

/** As `checkQuery`, for one condition. */
export async function checkCondition(session: Session, condition: string): Promise<{ readsText: boolean }> {
  // Bare, it cannot close a bracket that it did not open. In brackets, it cannot go on with another clause.
  await checkQuery(session, `SELECT 1 WHERE (${condition}\n)`, "--where");
  const checked = await checkQuery(session, `SELECT 1 WHERE ${condition}`, "--where");
  if (!checked.isRandom) return checked;
  throw new PatentlabError(
    "usage",
    "--where must select the same applications every time. For a tenth of them, write: hash(id) % 10 = 0",
  );
}
