// Charts as plain data. draw.ts makes SVG of them.

export interface Axis {
  label: string;
  /** Values from 0 to 1, shown as percentages. */
  percent?: boolean;
  /** Whole numbers with no thousands mark. */
  years?: boolean;
}

export interface Point {
  x: number;
  y: number;
  series: string;
  low?: number;
  high?: number;
  /** Shown beside it. */
  label?: string;
  /** The application that it stands for. */
  id?: string;
}

export interface Bar {
  category: string;
  series: string;
  value: number;
  low?: number;
  high?: number;
}

interface Titled {
  /** Names its file. */
  id: string;
  title: string;
}

export type Chart = Titled &
  (
    | { kind: "lines" | "scatter" | "trails"; x: Axis; y: Axis; points: Point[] }
    /** `columns` stacks the series upwards; `intervals` is a dot with its interval for each, along a row. */
    | { kind: "columns" | "intervals"; category: string; value: Axis; bars: Bar[]; reference?: number }
    | { kind: "heatmap"; x: string; y: string; value: Axis; cells: { x: string; y: string; value: number }[] }
    /** By postal code. */
    | { kind: "states"; value: Axis; values: Record<string, number> }
  );
