// Each kind of chart as options for Observable Plot. Series differ in shape as well as colour.
import { createRequire } from "node:module";
import * as Plot from "@observablehq/plot";
import { feature } from "topojson-client";
import type { Axis, Bar, Chart } from "./chart.js";
import { COLOURS } from "./colours.js";
import { STATE_CODES } from "./states.js";

export const SHAPES = ["circle", "square", "triangle", "diamond", "cross", "star", "wye"] as const;
/** Light to dark, in order of value. */
export const RAMP = ["#cfe1f2", "#8db8dd", "#3a82bd", "#08306b"];
const MISSING = "#ffffff";
const CHARACTER_WIDTH = 6.8;

export const formatOn =
  ({ percent, years }: Axis) =>
  (value: number): string =>
    percent
      ? `${Number((100 * value).toFixed(1))}%`
      : years
        ? Number.isInteger(value)
          ? String(value)
          : ""
        : Number(value.toPrecision(3)).toLocaleString("en-US");

const scaleOf = (axis: Axis): Plot.ScaleOptions => ({
  label: axis.label,
  labelAnchor: "center",
  labelArrow: "none",
  tickFormat: formatOn(axis),
  nice: !axis.years,
  inset: 8,
});
const distinct = (values: readonly string[]): string[] => [...new Set(values)];
const roomFor = (labels: readonly string[]): number =>
  40 + CHARACTER_WIDTH * Math.max(...labels.map(({ length }) => length));

export function seriesOf(chart: Chart): string[] {
  return distinct(("points" in chart ? chart.points : "bars" in chart ? chart.bars : []).map(({ series }) => series));
}

/** The least and greatest value of a chart that shows values by shade. */
export function rangeOf(chart: Chart): [number, number] | undefined {
  const values =
    chart.kind === "heatmap"
      ? chart.cells.map(({ value }) => value)
      : chart.kind === "states"
        ? Object.values(chart.values)
        : [];
  if (values.length === 0) return undefined;
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return [low, high > low ? high : low + 1e-6];
}

function shades([low, high]: [number, number]): Plot.ScaleOptions {
  const domain = RAMP.map((_, step) => low + ((high - low) * step) / (RAMP.length - 1));
  return { type: "linear", domain, range: RAMP, unknown: MISSING };
}

function intervals(bars: Bar[], series: string[], reference: number | undefined): Plot.Markish[] {
  return [
    reference === undefined ? null : Plot.ruleX([reference], { strokeDasharray: "3 3" }),
    ...series.flatMap((name, index) => {
      const own = bars.filter((bar) => bar.series === name);
      const place = { y: "category", dy: 9 * (index - (series.length - 1) / 2) };
      return [
        Plot.ruleY(own, { ...place, x1: "low", x2: "high", stroke: "series", strokeWidth: 1.5 }),
        Plot.dot(own, { ...place, x: "value", fill: "series", symbol: "series", r: 3.5 }),
      ];
    }),
  ];
}

export function optionsFor(chart: Chart): Plot.PlotOptions {
  const series = seriesOf(chart);
  const bySeries = { color: { domain: series, range: COLOURS }, symbol: { domain: series, range: SHAPES } };
  const xy = { x: "x", y: "y" };
  switch (chart.kind) {
    case "lines":
    case "scatter":
    case "trails": {
      const { points, kind } = chart;
      const marks = [
        kind === "lines"
          ? Plot.areaY(points, { x: "x", y1: "low", y2: "high", z: "series", fill: "series", fillOpacity: 0.14 })
          : null,
        kind === "scatter" ? null : Plot.line(points, { ...xy, z: "series", stroke: "series", strokeWidth: 1.5 }),
        Plot.dot(points, {
          ...xy,
          fill: "series",
          symbol: "series",
          ...(kind === "scatter" ? { r: 2.6, fillOpacity: 0.8 } : { r: 3 }),
        }),
        Plot.text(
          points.filter(({ label }) => label),
          { ...xy, text: "label", dy: -9, fontSize: 10, stroke: "white", fill: "black" },
        ),
      ];
      return {
        ...bySeries,
        height: kind === "lines" ? 340 : 520,
        x: scaleOf(chart.x),
        y: { ...scaleOf(chart.y), grid: kind === "lines" },
        marks,
      };
    }
    case "columns": {
      const domain = distinct(chart.bars.map(({ category }) => category));
      const isCrowded = domain.length * (roomFor(domain) - 34) > 600;
      return {
        ...bySeries,
        height: 360,
        marginBottom: isCrowded ? 30 + 0.7 * (roomFor(domain) - 20) : 44,
        x: { type: "band", domain, label: chart.category, tickRotate: isCrowded ? -45 : 0 },
        y: { ...scaleOf(chart.value), inset: 0, grid: true },
        marks: [
          Plot.barY(chart.bars, { x: "category", y: "value", fill: "series", stroke: "white", strokeWidth: 0.5 }),
          Plot.ruleY([0]),
        ],
      };
    }
    case "intervals": {
      const domain = distinct(chart.bars.map(({ category }) => category));
      return {
        ...bySeries,
        height: 70 + domain.length * (16 + 9 * series.length),
        marginLeft: Math.min(380, roomFor(domain)),
        x: { ...scaleOf(chart.value), grid: true },
        y: { type: "point", domain, label: chart.category },
        marks: intervals(chart.bars, series, chart.reference),
      };
    }
    case "heatmap": {
      const [low, high] = rangeOf(chart)!;
      const [columns, rows] = [distinct(chart.cells.map(({ x }) => x)), distinct(chart.cells.map(({ y }) => y))];
      type Cell = (typeof chart.cells)[number];
      return {
        height: 70 + 36 * rows.length,
        marginLeft: roomFor(rows),
        color: shades([low, high]),
        x: { type: "band", domain: columns, label: chart.x },
        y: { type: "band", domain: rows, label: chart.y },
        marks: [
          Plot.cell(chart.cells, { ...xy, fill: "value" }),
          ...[true, false].map((isDark) =>
            Plot.text(
              chart.cells.filter(({ value }) => value > (low + high) / 2 === isDark),
              {
                ...xy,
                text: ({ value }: Cell) => (chart.value.percent ? (100 * value).toFixed(1) : value.toFixed(3)),
                fill: isDark ? "white" : "black",
              },
            ),
          ),
        ],
      };
    }
    case "states": {
      const atlas = createRequire(import.meta.url)("us-atlas/states-albers-10m.json");
      const states = feature(atlas, atlas.objects.states);
      const fill = ({ id }: { id: string }): number | undefined => chart.values[STATE_CODES[Number(id)]!];
      return {
        height: 440,
        marginLeft: 20,
        marginBottom: 10,
        projection: { type: "identity", domain: states },
        color: shades(rangeOf(chart)!),
        marks: [Plot.geo(states, { fill }), Plot.geo(states, { stroke: "#777777", strokeWidth: 0.5 })],
      };
    }
  }
}
