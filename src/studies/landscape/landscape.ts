import { basename } from "node:path";
import { UMAP } from "umap-js";
import * as z from "zod";
import type { Chart } from "../../charts/chart.js";
import { type CohortOptions, describeCohort } from "../../corpus/cohort.js";
import { selectCohort } from "../../corpus/select-cohort.js";
import { Snapshot } from "../../corpus/snapshot.js";
import { hasSectionSql, textsOfIds } from "../../corpus/text-versions.js";
import { PatentlabError } from "../../errors.js";
import { groupRows } from "../../features/group-rows.js";
import { formatCount } from "../../format.js";
import { principalComponents } from "../../metrics/principal-components.js";
import type { RunContext } from "../../models/model.js";
import { SECTIONS, type Section } from "../../patent/application.js";
import { breathe, type Monitor, startStep } from "../../progress.js";
import { Random } from "../../random.js";
import { DEFAULT_SEED } from "../../tasks/train-options.js";
import { validateOptions } from "../../validate.js";
import { orMissing } from "../experiments.js";
import { type Cell, drawable, MIN_ROWS, rateOf, type Study } from "../study.js";
import { chooseSubclasses, inSubclasses, subclassSql } from "../subclasses.js";
import { BY_WORDS, embedTexts } from "./embed.js";
import { centreOf, countNearOwnCentre, yearlyMovement } from "./geometry.js";

export interface LandscapeOptions extends CohortOptions, RunContext {
  /** Each is `words`, for TF-IDF with no runtime, or anything that `buildIndex` takes as its encoder. Default: `words`. */
  encoders?: string[];
  /** Each is embedded by itself. Default: the abstract. */
  text?: Section[];
  /** Default: the nine largest. */
  subclasses?: string[];
  /** Applications drawn from each subclass and year. Default: as many as make about 3,000 in all. */
  sample?: number;
  seed?: number;
}

const USUAL_POINTS = 3000;
const MAX_POINTS = 50_000;
/** UMAP finds neighbours among this many principal components. */
const COMPONENTS = 40;
const NEIGHBOURS = 15;
const READ_CHARACTERS = 20_000;

const optionsSchema = z.object({
  encoders: z.array(z.string().min(1)).min(1).default([BY_WORDS]),
  text: z.array(z.enum(SECTIONS)).min(1).default(["abstract"]),
  sample: z.int().positive().optional(),
  seed: z.int().default(DEFAULT_SEED),
});

interface Drawn {
  id: string;
  subclass: string;
  year: number | null;
  generated: boolean | null;
  text: string;
}

async function draw(options: LandscapeOptions, subclasses: string[], section: Section, seed: number): Promise<Drawn[]> {
  const cohort = inSubclasses(options.cohort ?? {}, subclasses);
  const snapshot = await Snapshot.of(options.workspace);
  using session = await snapshot.connect(options);
  const rows = `(SELECT id, ${subclassSql(cohort)} AS subclass, filing_year AS year, "generated"
    FROM ${await selectCohort(session, snapshot, cohort)} WHERE ${hasSectionSql([section])})`;
  const size =
    options.sample ??
    Math.ceil(USUAL_POINTS / Math.max(1, await session.count(`(SELECT DISTINCT subclass, year FROM ${rows})`)));
  const drawn = await session.rows<Omit<Drawn, "text">>(
    `FROM ${rows} QUALIFY row_number() OVER (PARTITION BY subclass, year ORDER BY md5('${seed} ' || id)) <= ${size} ORDER BY md5(id) LIMIT ${MAX_POINTS + 1}`,
  );
  if (drawn.length > MAX_POINTS)
    throw new PatentlabError("usage", `That draws over ${formatCount(MAX_POINTS)} applications. Lower --sample.`);
  const texts = new Map<string, string>();
  for await (const chunk of textsOfIds(
    snapshot,
    drawn.map(({ id }) => id),
    [section],
    options,
  ))
    for (const [id, , text] of chunk) texts.set(id!, text!.slice(0, READ_CHARACTERS));
  return drawn.map((row) => ({ ...row, text: texts.get(row.id)! }));
}

async function umapOf(rows: number[][], random: Random, monitor: Monitor): Promise<number[][]> {
  const umap = new UMAP({ nNeighbors: NEIGHBOURS, nEpochs: 200, random: () => random.next() });
  const epochs = umap.initializeFit(rows);
  const report = startStep(monitor, "Laying out", "epochs", epochs);
  for (let epoch = 1; epoch <= epochs; epoch++) {
    await breathe(monitor);
    report(umap.step());
  }
  return umap.getEmbedding();
}

async function picture(
  id: string,
  name: string,
  drawn: Drawn[],
  vectors: Float32Array[],
  seed: number,
  monitor: Monitor,
): Promise<Chart[]> {
  const { rows, shares } = principalComponents(vectors, COMPONENTS, new Random(seed, "pca"));
  const layout = await umapOf(rows, new Random(seed, "umap"), monitor);
  const round = (value: number | undefined): number => Number(value!.toPrecision(4));
  const classes = [...groupRows(drawn, ({ subclass }) => subclass)].sort(([a], [b]) => (a < b ? -1 : 1));
  const dots = (places: number[][]): (Chart & { kind: "scatter" | "lines" | "trails" })["points"] =>
    classes.flatMap(([series, own]) =>
      own.map((row) => ({ id: drawn[row]!.id, series, x: round(places[row]![0]), y: round(places[row]![1]) })),
    );
  const trails = classes.flatMap(([series, own]) => {
    const years = [...groupRows(own, (row) => drawn[row]!.year)]
      .filter(([, places]) => places.length >= MIN_ROWS)
      .sort(([a], [b]) => a - b);
    const steps = years.length > 0 ? years : [["all years", [...own.keys()]] as const];
    return steps.map(([year, places], step) => {
      const [x, y] = centreOf(places.map((place) => layout[own[place]!]!));
      return { series, x: round(x), y: round(y), ...(step === steps.length - 1 && { label: String(year) }) };
    });
  });
  const component = (index: number): { label: string } => ({
    label: `Component ${index + 1} (${(100 * shares[index]!).toFixed(1)}% of the variance)`,
  });
  const axes = { x: { label: "UMAP 1" }, y: { label: "UMAP 2" } };
  return [
    {
      id: `pca-${id}`,
      title: `Principal components: ${name}`,
      kind: "scatter",
      x: component(0),
      y: component(1),
      points: dots(rows),
    },
    { id: `umap-${id}`, title: `UMAP: ${name}`, kind: "scatter", ...axes, points: dots(layout) },
    {
      id: `centres-${id}`,
      title: `Subclass centres from year to year, the last marked: ${name}`,
      kind: "trails",
      ...axes,
      points: trails,
    },
  ];
}

function movements(drawn: Drawn[], vectors: Float32Array[], seed: number): Cell[][] {
  const dated = groupRows(drawn, ({ subclass, year }) => (year === null ? null : subclass));
  return [...dated]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([subclass, rows]) => {
      const years = rows.map((row) => drawn[row]!.year!);
      if (rows.length < MIN_ROWS || new Set(years).size < 2)
        return [
          subclass,
          rows.length,
          { missing: `It needs ${MIN_ROWS} applications from two years or more.` },
          null,
          null,
        ];
      const { speed, byChance, pValue } = yearlyMovement(
        rows.map((row) => vectors[row]!),
        years,
        new Random(seed, subclass),
      );
      return [subclass, rows.length, speed, byChance, pValue];
    });
}

/**
 * PCA and UMAP of applications' embeddings by subclass, and how each subclass's centre moves over the years.
 *
 * @example
 * const { charts } = await studyLandscape({ encoders: ["minilm"], text: ["title", "abstract"] });
 */
export async function studyLandscape(options: LandscapeOptions = {}): Promise<Study> {
  const { encoders, text, seed } = validateOptions(optionsSchema, options);
  const subclasses = await chooseSubclasses(options, options.subclasses, "true");
  const [separation, movement, charts]: [Cell[][], Cell[][], Chart[]] = [[], [], []];
  let generated = false;
  for (const section of text) {
    const drawn = await draw(options, subclasses, section, seed);
    const classes = drawn.map(({ subclass }) => subclass);
    generated ||= drawn.some((row) => row.generated);
    for (const [index, encoder] of encoders.entries()) {
      const name = basename(encoder);
      const vectors =
        drawn.length > NEIGHBOURS
          ? await orMissing(() =>
              embedTexts(
                encoder,
                drawn.map((row) => row.text),
                options,
              ),
            )
          : { missing: `Only ${drawn.length} applications of these subclasses have the ${section}.` };
      if ("missing" in vectors) {
        separation.push([name, section, vectors, null]);
        continue;
      }
      const largest = Math.max(...[...groupRows(classes, (own) => own).values()].map(({ length }) => length));
      separation.push([
        name,
        section,
        rateOf(countNearOwnCentre(vectors, classes), drawn.length),
        largest / drawn.length,
      ]);
      movement.push(...movements(drawn, vectors, seed).map((row) => [name, section, ...row]));
      charts.push(
        ...(await picture(`${section}-${index + 1}`, `${section}, by ${name}`, drawn, vectors, seed, options)),
      );
    }
  }
  const heads = [{ title: "Encoder" }, { title: "Section" }];
  const figures = ["Distance in a year", "With years shuffled", "p"].map((title) => ({
    title,
    format: "figure" as const,
  }));
  return {
    kind: "landscape",
    title: "The landscape of subclasses",
    cohort: describeCohort(options.cohort ?? {}),
    generated,
    tables: [
      {
        id: "separation",
        title: "How well subclasses separate",
        columns: [
          ...heads,
          { title: "Nearest their own centre", format: "percent" },
          { title: "Largest subclass", format: "percent" },
        ],
        rows: separation,
      },
      {
        id: "movement",
        title: "How subclass centres move",
        columns: [...heads, { title: "Subclass" }, { title: "Applications", format: "count" }, ...figures],
        rows: movement,
        notes: [
          movement.length > 0
            ? "A sample's centre moves by chance too; p is the share of shuffles of the years that move it as far."
            : "No application has a filing year.",
        ],
      },
    ],
    charts: drawable(charts),
    notes: [
      "Distances in a UMAP picture mean little. The tables are computed on the full vectors, which have length 1.",
    ],
  };
}
