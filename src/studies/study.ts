// What every study returns: tables and charts as plain data.
import type { Chart } from "../charts/chart.js";
import { type Estimate, proportion } from "../metrics/intervals.js";

/** A figure with its 95% interval, and the number of applications behind it. */
export interface Measured extends Estimate {
  rows: number;
}

/** Why a cell has no figure. */
export interface Missing {
  missing: string;
}

export type Cell = string | number | Measured | Missing | null;

export interface Column {
  title: string;
  /** `percent` and `points` hold shares from 0 to 1; `points` is a difference. `figure` has three decimals. Default: as it is. */
  format?: "percent" | "points" | "figure" | "count";
}

export interface Table {
  /** Names its file. */
  id: string;
  title: string;
  columns: Column[];
  rows: Cell[][];
  notes?: string[];
}

export interface Study {
  kind: string;
  title: string;
  /** The cohort, in words. */
  cohort: string;
  /** Whether generated records took part. The figures are then illustrations, not results. */
  generated: boolean;
  tables: Table[];
  charts: Chart[];
  notes: string[];
}

/** Fewer applications than this give no rate and no score. */
export const MIN_ROWS = 10;

export function isMeasured(cell: Cell | undefined): cell is Measured {
  return typeof cell === "object" && cell !== null && "value" in cell;
}

export function isMissing(value: unknown): value is Missing {
  return typeof value === "object" && value !== null && "missing" in value;
}

export function measured(estimate: Estimate | null | undefined, rows: number): Measured | Missing {
  if (rows < MIN_ROWS) return { missing: `Fewer than ${MIN_ROWS} applications.` };
  return estimate
    ? { value: estimate.value, low: estimate.low, high: estimate.high, rows }
    : { missing: "They all have one outcome." };
}

export function rateOf(hits: number, total: number): Measured | Missing {
  return measured(proportion(hits, total), total);
}

/** A table that says why it is empty. */
export function missingTable(id: string, title: string, reason: string): Table {
  return { id, title, columns: [], rows: [], notes: [reason] };
}

/** Without the charts that would be empty. */
export function drawable(charts: readonly Chart[]): Chart[] {
  return charts.filter((chart) => {
    const items =
      "points" in chart
        ? chart.points
        : "bars" in chart
          ? chart.bars
          : "cells" in chart
            ? chart.cells
            : Object.keys(chart.values);
    return items.length > 0;
  });
}

export function pointsOf(
  series: string,
  cells: readonly (readonly [x: number, cell: Cell])[],
): { x: number; y: number; low: number; high: number; series: string }[] {
  return cells.flatMap(([x, cell]) =>
    isMeasured(cell) ? { x, y: cell.value, low: cell.low, high: cell.high, series } : [],
  );
}

export function barsOf(
  series: string,
  cells: readonly (readonly [category: string, cell: Cell])[],
): (Estimate & { category: string; series: string })[] {
  return cells.flatMap(([category, cell]) =>
    isMeasured(cell) ? { category, series, value: cell.value, low: cell.low, high: cell.high } : [],
  );
}
