import type { DuckDBValueConverter, Json } from "@duckdb/node-api";
import { duckdb } from "../duckdb.js";

const { DuckDBDecimalValue, JsonDuckDBValueConverter } = duckdb;

/** DuckDB's values as JSON. Dates are `YYYY-MM-DD`, and only an integer too large for a number is a string. */
export const toJsonValue: DuckDBValueConverter<Json> = (value, type, converter) => {
  if (typeof value === "bigint" && Number.isSafeInteger(Number(value))) return Number(value);
  return value instanceof DuckDBDecimalValue ? value.toDouble() : JsonDuckDBValueConverter(value, type, converter);
};
