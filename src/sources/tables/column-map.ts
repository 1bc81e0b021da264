// Which field each column of a table holds: what `--map` says, and otherwise what its name says.
import { PatentlabError } from "../../errors.js";
import type { DateOrder } from "../../patent/dates.js";
import { quote } from "../cells.js";
import { type Column, columnKey, FIELDS, type Field, fieldNamed, recogniseColumns } from "../columns.js";

export interface MappedColumn extends Column {
  order?: DateOrder;
}

/** What the user said of each column, by `columnKey`. A column without a field is to be ignored. */
export type ColumnMap = ReadonlyMap<string, { name: string; field?: Field; order?: DateOrder }>;

export function isDateField(field: Field): boolean {
  return field.includes("date");
}

/** Each value is a field, `ignore`, or a date field with `:dmy` or `:mdy`. */
export function parseColumnMap(map: Readonly<Record<string, string>> = {}): ColumnMap {
  return new Map(
    Object.entries(map).map(([name, target]) => {
      const [, fieldName, order] = /^(.*?)(?::(dmy|mdy))?$/s.exec(target.trim().toLowerCase())!;
      const field = fieldNamed(fieldName!);
      if (!field && fieldName !== "ignore") {
        throw new PatentlabError("usage", `--map: ${quote(target)} is not a field. Use ignore, ${FIELDS.join(", ")}.`);
      }
      if (order && !(field && isDateField(field))) {
        throw new PatentlabError("usage", `--map: ${quote(target)} is not a date field. Leave out :${order}.`);
      }
      return [columnKey(name), { name, field, order: order as DateOrder | undefined }];
    }),
  );
}

/** A mapped column is the only source of its field. */
export function mapColumns(names: readonly string[], map: ColumnMap): MappedColumn[] {
  const said = names.map((name) => map.get(columnKey(name)));
  const mapped = said.flatMap((entry, index) =>
    entry?.field ? [{ index, field: entry.field, order: entry.order }] : [],
  );
  const named = recogniseColumns(names).filter(
    ({ index, field }) => !said[index] && !mapped.some((column) => column.field === field),
  );
  return [...mapped, ...named];
}
