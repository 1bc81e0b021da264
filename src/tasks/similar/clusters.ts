import * as z from "zod";
import { type CohortOptions, cohortSchema, describeCohort } from "../../corpus/cohort.js";
import { PatentlabError } from "../../errors.js";
import type { SparseVector } from "../../features/sparse-matrix.js";
import { textsOf } from "../../features/texts.js";
import { plural } from "../../format.js";
import { type Estimate, proportion } from "../../metrics/intervals.js";
import { breathe, startStep } from "../../progress.js";
import { Random } from "../../random.js";
import { Centres, kMeans } from "../../search/k-means.js";
import { type IndexedApplication, type Searched, SearchIndex } from "../../search/search-index.js";
import { evenSample, heaviest, TermSpace } from "../../search/term-space.js";
import { topScores } from "../../search/top-scores.js";
import { validateOptions } from "../../validate.js";
import { workspacePaths } from "../../workspace/paths.js";
import { labelOf } from "../acceptance/labels.js";
import { DEFAULT_SEED } from "../train-options.js";
import { methodFor, scopeOf } from "./searcher.js";

export interface ClusterOptions extends CohortOptions {
  /** Default: grows with the cohort, up to 20. */
  clusters?: number;
  /** Default: `meaning` where the index has an encoder. The names always come from words. */
  method?: "words" | "meaning";
  seed?: number;
}

export interface Cluster {
  /** Its first three words. */
  name: string;
  /** The words that most set it apart from the rest of the cohort. */
  words: string[];
  /** Among its decided applications, continuations apart. */
  grantRate: Estimate | null;
  decided: number;
  /** Those nearest its centre. */
  examples: IndexedApplication[];
  ids: string[];
}

export interface Clustering {
  /** Largest first. */
  clusters: Cluster[];
  method: "words" | "meaning";
  searched: Searched;
  generated: boolean;
}

/** Centres are found among this many rows, and the rest are then assigned to them. */
const SAMPLE_ROWS = 10_000;
const VOCABULARY = 20_000;
const TERMS_PER_ROW = 60;
const WORDS = 8;
const EXAMPLES = 3;

const optionsSchema = z.object({
  cohort: cohortSchema.optional(),
  clusters: z.int().min(2).max(200).optional(),
  method: z.enum(["words", "meaning"]).optional(),
  seed: z.int().default(DEFAULT_SEED),
});

/** Each group's words: those heavy in its centre and light in the other groups'. */
function wordsOf({ values, count }: Centres, space: TermSpace): string[][] {
  const totals = space.state.words.map((_, term) =>
    values.subarray(term * count, (term + 1) * count).reduce((a, b) => a + b),
  );
  return Array.from({ length: count }, (_, group) => {
    const weights = totals.map((total, term) => values[term * count + group]! ** 2 / total);
    return topScores(weights, WORDS).map((term) => space.state.words[term]!);
  });
}

/**
 * Groups a cohort's indexed applications by what they are about, and names each group by its words.
 *
 * @example
 * const { clusters } = await clusterCohort({ cohort: { classes: ["H01M"] }, clusters: 8 });
 */
export async function clusterCohort(options: ClusterOptions = {}): Promise<Clustering> {
  const { cohort, seed, ...asked } = validateOptions(optionsSchema, options);
  using index = await SearchIndex.open(workspacePaths(options.workspace).index);
  const method = methodFor(index, asked.method, "meaning") === "words" ? "words" : "meaning";
  const { allowed, searched } = index.select(await scopeOf(index, options.workspace, cohort, options));
  const rows = [...allowed.keys()].filter((row) => allowed[row]);
  const count = asked.clusters ?? Math.max(2, Math.min(20, Math.round(Math.sqrt(rows.length / 10))));
  if (rows.length < count) {
    throw new PatentlabError(
      "input",
      `The index has ${plural(rows.length, "application")} in the cohort (${describeCohort(cohort ?? {})}), too few for ${count} clusters. Widen it, or lower --clusters.`,
    );
  }

  const { sections, encoder } = index.manifest;
  const read = (
    own: readonly number[],
  ): { applications: IndexedApplication[]; texts: Parameters<TermSpace["vectors"]>[0] } => {
    const all = own.map((row) => index.read(row));
    const texts = Object.fromEntries(sections.map((section, i) => [section, textsOf(all.map((one) => one.texts[i]!))]));
    return { applications: all.map(({ application }) => application), texts };
  };
  const sample = evenSample(rows.length, SAMPLE_ROWS).map((place) => rows[place]!);
  const { texts } = read(sample);
  const space = await TermSpace.fit(texts, sections, VOCABULARY, options);
  const byWords = (own: typeof texts): SparseVector[] =>
    Array.from(space.vectors(own), (vector) => heaviest(vector, TERMS_PER_ROW));
  const columns = Int32Array.from(encoder?.probe.keys() ?? []);
  const byMeaning = (row: number): SparseVector => {
    const values = index.vector(row).map((value, i) => value - encoder!.centre![i]!);
    const length = Math.hypot(...values) || 1;
    return { columns, values: values.map((value) => value / length) };
  };

  const sampleWords = byWords(texts);
  const vectors = method === "words" ? sampleWords : sample.map(byMeaning);
  const width = method === "words" ? space.size : columns.length;
  const centres = await kMeans(vectors, { count, width }, new Random(seed, "clusters"), options);
  const groups = vectors.map((vector) => centres.nearest(vector).group);
  const tallies = wordsOf(new Centres(sampleWords, groups, count, space.size), space).map((words) => ({
    words,
    ids: [] as string[],
    outcomes: [0, 0],
    nearest: [] as { application: IndexedApplication; cosine: number }[],
  }));

  const report = startStep(options, "Assigning", "applications", rows.length);
  let generated = false;
  for (let start = 0; start < rows.length; start += 1024) {
    await breathe(options);
    const own = rows.slice(start, start + 1024);
    const batch = read(own);
    for (const [i, vector] of (method === "words" ? byWords(batch.texts) : own.map(byMeaning)).entries()) {
      const { group, cosine } = centres.nearest(vector);
      const [application, tally] = [batch.applications[i]!, tallies[group]!];
      const label = labelOf(application.decision, false);
      tally.ids.push(application.id);
      if (typeof label === "number") tally.outcomes[label]!++;
      tally.nearest = [...tally.nearest, { application, cosine }]
        .sort((a, b) => b.cosine - a.cosine)
        .slice(0, EXAMPLES);
      generated ||= application.generated === true;
    }
    report(start + own.length);
  }
  const clusters = tallies
    .filter(({ ids }) => ids.length > 0)
    .sort((a, b) => b.ids.length - a.ids.length)
    .map(({ words, ids, outcomes: [rejected, accepted], nearest }) => ({
      name: words.slice(0, 3).join(", "),
      words,
      grantRate: proportion(accepted!, accepted! + rejected!),
      decided: accepted! + rejected!,
      examples: nearest.map(({ application }) => application),
      ids,
    }));
  return { clusters, method, searched, generated };
}
