// A chart as one self-contained SVG: its title, its key, and the plot.
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { Chart } from "./chart.js";
import { COLOURS } from "./colours.js";
import { formatOn, optionsFor, RAMP, rangeOf, SHAPES, seriesOf } from "./marks.js";
import { escapeMarkup } from "./markup.js";

const WIDTH = 720;
const LINE = 20;
const FONT = "Helvetica, Arial, sans-serif";

function plot(options: Plot.PlotOptions, top: number): string {
  const { document } = parseHTML("<html></html>");
  const svg = Plot.plot({ width: WIDTH, document, ...options });
  svg.querySelector("style")?.remove();
  for (const [name, value] of Object.entries({ y: top, "font-family": FONT, "font-size": 12 }))
    svg.setAttribute(name, String(value));
  return svg.outerHTML;
}

const text = (x: number, y: number, content: string, attributes: string = ""): string =>
  `<text x="${x}" y="${y}" ${attributes}>${escapeMarkup(content)}</text>`;

/** The series' symbols and names, in as many lines as they need. */
function seriesKey(chart: Chart, top: number): { markup: string; height: number } {
  const series = seriesOf(chart);
  if (series.length < 2) return { markup: "", height: 0 };
  let [x, y] = [16, 10];
  const entries = series.map((name) => {
    const width = 30 + 6.6 * name.length;
    if (x + width > WIDTH) [x, y] = [16, y + LINE];
    x += width;
    return { name, x: x - width, y };
  });
  const height = y + 10;
  const symbol = chart.kind === "columns" ? "square" : "name";
  const options: Plot.PlotOptions = {
    height,
    x: { type: "identity", axis: null },
    y: { type: "identity", axis: null },
    color: { domain: series, range: COLOURS },
    ...(symbol === "name" && { symbol: { domain: series, range: SHAPES } }),
    marks: [
      Plot.dot(entries, { x: "x", y: "y", fill: "name", symbol, r: 5 }),
      Plot.text(entries, { x: "x", y: "y", text: "name", dx: 10, textAnchor: "start" }),
    ],
  };
  return { markup: plot(options, top), height };
}

function shadeKey(chart: Chart & { kind: "heatmap" | "states" }, top: number): { markup: string; height: number } {
  const [low, high] = rangeOf(chart)!.map(formatOn(chart.value));
  const stops = RAMP.map((colour, step) => `<stop offset="${step / (RAMP.length - 1)}" stop-color="${colour}"/>`);
  const label = `${chart.value.label}${chart.kind === "states" ? " (white: not shown)" : ""}`;
  const markup = [
    `<linearGradient id="ramp-${chart.id}">${stops.join("")}</linearGradient>`,
    text(58, top + 15, low!, 'text-anchor="end"'),
    `<rect x="64" y="${top + 5}" width="160" height="12" fill="url(#ramp-${chart.id})"/>`,
    text(230, top + 15, high!),
    text(290, top + 15, label),
  ];
  return { markup: markup.join(""), height: LINE + 2 };
}

/** `mark` is a warning to be shown under the title. */
export function drawChart(chart: Chart, mark?: string): string {
  const top = mark ? 48 : 30;
  const key = chart.kind === "heatmap" || chart.kind === "states" ? shadeKey(chart, top) : seriesKey(chart, top);
  const options = { marginTop: 12, marginRight: 24, marginBottom: 44, marginLeft: 70, ...optionsFor(chart) };
  const height = top + key.height + options.height!;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="${FONT}" font-size="12" color="black">`,
    `<title>${escapeMarkup(chart.title)}</title><rect width="${WIDTH}" height="${height}" fill="white"/>`,
    text(10, 20, chart.title, 'font-size="14" font-weight="bold"'),
    mark ? text(10, 38, mark, 'fill="#b3261e"') : "",
    key.markup,
    plot(options, top + key.height),
    "</svg>\n",
  ].join("");
}
