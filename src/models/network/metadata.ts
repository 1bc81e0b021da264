// Metadata as the numbered categories and plain numbers that a network takes. In both, 0 stands for unknown.
import * as z from "zod";
import { type Examples, type Filing, META_FIELDS, type MetaField } from "../../features/inputs.js";
import type { FieldSpec } from "../../neural/messages.js";
import { classLevels } from "../../patent/classes.js";
import type { ModelSettings } from "../model.js";
import { fitRateColumn, lookUpRateColumn, rateTablesSchema } from "./examiner-rates.js";

/** A value with fewer training rows than this is unknown: an embedding of its own could only memorise them. */
const MIN_ROWS = 3;

const classLevel = (depth: number) => (filing: Filing) =>
  (filing.classCode && classLevels(filing.classCode)[depth]) || null;

const CATEGORIES = {
  examiner: (filing) => filing.examiner,
  year: (filing) => filing.year?.toString() ?? null,
  "art-unit": (filing) => filing.artUnit,
  subclass: classLevel(2),
  "main-group": classLevel(3),
  entity: (filing) => filing.entity,
} satisfies Record<string, (filing: Filing) => string | null>;

type Category = keyof typeof CATEGORIES;

const categoriesOf = (field: Exclude<MetaField, "examiner-rate">): Category[] =>
  field === "class" ? ["subclass", "main-group"] : [field];

/** The network's columns, in order. */
export const columnsSchema = z.array(
  z.union([
    z.object({ field: z.literal("examiner-rate"), tables: rateTablesSchema }),
    z.object({
      field: z.enum(META_FIELDS),
      category: z.enum(Object.keys(CATEGORIES) as Category[]),
      /** The value of each slot from 1 on. */
      values: z.array(z.string()),
    }),
  ]),
);

export type Column = z.infer<typeof columnsSchema>[number];

export function fieldSpecsOf(columns: readonly Column[]): FieldSpec[] {
  return columns.map((column) => ({
    slots: "values" in column ? column.values.length + 1 : null,
    source: META_FIELDS.indexOf(column.field === "examiner-rate" ? "examiner" : column.field),
  }));
}

function valuesOf(column: Column, filings: readonly Filing[]): ArrayLike<number> {
  if ("tables" in column) return lookUpRateColumn(column.tables, filings);
  const slots = new Map<string | null, number>(column.values.map((value, index) => [value, index + 1]));
  return filings.map((filing) => slots.get(CATEGORIES[column.category](filing)) ?? 0);
}

function byRow(columns: readonly ArrayLike<number>[], rows: number): Float32Array {
  const { length: width } = columns;
  return Float32Array.from({ length: rows * width }, (_, cell) => columns[cell % width]![Math.floor(cell / width)]!);
}

/** `filings × columns`, for applications that the columns were not fitted on. */
export function encodeMetadata(columns: readonly Column[], filings: readonly Filing[]): Float32Array {
  return byRow(
    columns.map((column) => valuesOf(column, filings)),
    filings.length,
  );
}

function commonValues(category: Category, filings: readonly Filing[]): string[] {
  const counts = new Map<string | null, number>();
  for (const value of filings.map(CATEGORIES[category])) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].flatMap(([value, count]) => (value !== null && count >= MIN_ROWS ? [value] : [])).sort();
}

/** Learns the columns from `examples`, and encodes those rows without letting one see its own label. */
export function fitMetadata(
  examples: Examples,
  settings: Pick<ModelSettings, "meta" | "seed" | "pastOnly">,
): { columns: Column[]; fields: Float32Array } {
  const { filings, classCount } = examples;
  const fitted = META_FIELDS.filter((field) => settings.meta.includes(field)).flatMap(
    (field): [Column, ArrayLike<number>][] => {
      if (field === "examiner-rate") {
        return Array.from({ length: classCount - 1 }, (_, index) => {
          const { tables, column } = fitRateColumn(examples, index + 1, settings);
          return [{ field, tables }, column];
        });
      }
      return categoriesOf(field).map((category) => {
        const column = { field, category, values: commonValues(category, filings) };
        return [column, valuesOf(column, filings)];
      });
    },
  );
  return {
    columns: fitted.map(([column]) => column),
    fields: byRow(
      fitted.map(([, values]) => values),
      filings.length,
    ),
  };
}
