// Whether 03/04/2016 is in March or April is settled for a whole column, by the dates in it that read only one way.
import { type DateOrder, dateReadings } from "../../patent/dates.js";
import { breathe, type Monitor } from "../../progress.js";
import type { Row, Table } from "./table.js";

/** The order for a column, by its name, where the file shows it. */
export type DateOrders = (column: string) => DateOrder | undefined;

/** Reads the whole table once. A column with no telling date follows the others, if they all agree. */
export async function surveyDateOrders(
  table: Table,
  dateColumns: (row: Row) => readonly { index: number }[],
  monitor: Monitor,
): Promise<DateOrders> {
  const seen = new Map<string, Set<DateOrder>>();
  for await (const rows of table.rows()) {
    await breathe(monitor);
    for (const row of rows) {
      if (row.type !== "row") continue;
      for (const { index } of dateColumns(row)) {
        const value = row.values[index];
        const readings = typeof value === "string" ? dateReadings(value) : undefined;
        if (!readings || (readings.dmy === undefined) === (readings.mdy === undefined)) continue;
        const name = row.names[index]!;
        seen.set(name, (seen.get(name) ?? new Set<DateOrder>()).add(readings.dmy ? "dmy" : "mdy"));
      }
    }
  }
  const everywhere = new Set([...seen.values()].flatMap((orders) => [...orders]));
  return (column) => {
    const orders = [...(seen.get(column) ?? everywhere)];
    return orders.length === 1 ? orders[0] : undefined;
  };
}
