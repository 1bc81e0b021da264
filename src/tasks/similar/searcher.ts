import * as z from "zod";
import { type Cohort, cohortSchema, describeCohort } from "../../corpus/cohort.js";
import { Snapshot } from "../../corpus/snapshot.js";
import { cohortIds } from "../../corpus/text-versions.js";
import { PatentlabError } from "../../errors.js";
import type { RunContext } from "../../models/model.js";
import { SECTIONS } from "../../patent/application.js";
import { parseDate } from "../../patent/dates.js";
import { type Monitor, warn } from "../../progress.js";
import { type Match, METHODS, type Searched, SearchIndex, type SearchMethod } from "../../search/search-index.js";
import { embeddedText } from "../../search/update-index.js";
import type { Embedder } from "../../search/vectors.js";
import { validateOptions } from "../../validate.js";
import { type WorkspaceOptions, workspacePaths } from "../../workspace/paths.js";
import { type ApplicationOptions, findApplication } from "../dataset/find-application.js";
import { type Submitted, sectionText } from "../dataset/submissions.js";
import { deviceSchema } from "../train-options.js";
import { openIndexEncoder } from "./build-index.js";

const SEARCH_NOTICE =
  "This is no prior-art search: it covers only the applications in this index, and finds like wording, not anticipation.";

/** Give either `application` or `query`. */
export interface SimilarQuery extends Monitor, Partial<Pick<ApplicationOptions, "application" | "map">> {
  /** Free text. */
  query?: string;
  /** Default: 10. */
  top?: number;
  cohort?: Cohort;
  /** Only applications filed before this date or year. */
  before?: string;
  /** Only applications filed before the given one. One with no date, such as a draft, comes after all. */
  earlier?: boolean;
  /** `words` is BM25, `meaning` needs an index with an encoder, and `fused` is their mean. Default: the last that the index allows. */
  method?: SearchMethod;
  /** Compare the query's vector with every application's. It is slower, and seldom finds more. */
  exact?: boolean;
}

export interface SimilarResult {
  /** Best first, without the query's own application. */
  matches: Match[];
  method: SearchMethod;
  searched: Searched;
  /** Whether the corpus has changed since the index was brought up to date. */
  stale: boolean;
  notice: string;
}

/** An index that stays open, for many queries. */
export interface Searcher extends AsyncDisposable {
  similar(query: SimilarQuery): Promise<SimilarResult>;
}

const MAX_QUERY_CHARACTERS = 5e6;

const querySchema = z.object({
  query: z.string().max(MAX_QUERY_CHARACTERS).optional(),
  top: z.int().positive().max(1000).default(10),
  cohort: cohortSchema.optional(),
  before: z.string().optional(),
  method: z.enum(METHODS).optional(),
});

function dayBefore({ before, earlier }: SimilarQuery, submitted: Submitted | undefined): number | undefined {
  const { filing_date: date, filing_year: year } = (earlier && submitted?.application) || {};
  const days = [before, date ?? year?.toString()].flatMap((limit) => {
    if (limit === undefined) return [];
    const day = /^\d{4}$/.test(limit) ? `${limit}-01-01` : parseDate(limit);
    if (day) return Number(day.replaceAll("-", ""));
    throw new PatentlabError("usage", `--before "${limit}" is not a date or a year. Write it like 2014-06-19 or 2014.`);
  });
  return days.length > 0 ? Math.min(...days) : undefined;
}

/** The rows of an open index that belong to a cohort, and whether the index is behind the corpus. */
export async function scopeOf(
  index: SearchIndex,
  workspace: string | undefined,
  cohort: Cohort | undefined,
  monitor: Monitor,
): Promise<{ ids: Set<string> | undefined; stale: boolean }> {
  if (cohort?.labels === "published")
    throw new PatentlabError("usage", "The index holds the labels that the status implies. Leave out --labels.");
  const snapshot = await Snapshot.of(workspace);
  const stale = snapshot.fingerprint !== index.manifest.corpusFingerprint;
  if (stale)
    warn(
      monitor,
      "The index is older than the corpus, so it may lack applications and outcomes. Run `patentlab index`.",
    );
  const selects = cohort && Object.values(cohort).some((value) => value !== undefined);
  return { ids: selects ? await cohortIds(snapshot, cohort, monitor) : undefined, stale };
}

export function methodFor(
  { manifest }: SearchIndex,
  asked: SearchMethod | undefined,
  usual: SearchMethod,
): SearchMethod {
  if (manifest.encoder) return asked ?? usual;
  if ((asked ?? "words") === "words") return "words";
  throw new PatentlabError(
    "usage",
    `--method ${asked} needs an index of meaning. Run \`patentlab index --encoder minilm\`.`,
  );
}

/** The indexed sections that an application has or, if it has none of them, whatever text it has. */
function textsOf({ id, application }: Submitted, { manifest }: SearchIndex): string[] {
  for (const sections of [manifest.sections, SECTIONS]) {
    const texts = sections.map((section) => sectionText(application, section));
    if (texts.some(Boolean)) return texts;
  }
  throw new PatentlabError("input", `${id} has no text to search by. Give another application, or --query.`);
}

/**
 * Opens the index as it is now. The encoder, if one is needed, starts with the first query.
 *
 * @example
 * await using searcher = await openSearcher();
 * for (const query of queries) console.log((await searcher.similar({ query })).matches[0]);
 */
export async function openSearcher(options: WorkspaceOptions & RunContext = {}): Promise<Searcher> {
  const { workspace } = options;
  validateOptions(deviceSchema, options);
  const index = await SearchIndex.open(workspacePaths(workspace).index);
  let embedder: Promise<Embedder> | undefined;
  return {
    async similar(request) {
      const { query, top, cohort, method: asked } = validateOptions(querySchema, request);
      const { application } = request;
      if ((application === undefined) === (query === undefined))
        throw new PatentlabError(
          "usage",
          "Give either an application, as a file or a number, or --query with some text.",
        );
      const method = methodFor(index, asked, "fused");
      const submitted =
        application === undefined ? undefined : await findApplication({ ...request, workspace, application });
      const texts = submitted ? textsOf(submitted, index) : [query!];
      const { ids, stale } = await scopeOf(index, workspace, cohort, request);
      const { allowed, searched } = index.select({ ids, before: dayBefore(request, submitted), except: submitted?.id });
      if (searched.applications === 0)
        warn(request, `The index has no application in this scope (${describeCohort(cohort ?? {})}). Widen it.`);
      if (method !== "words") embedder ??= openIndexEncoder(index.manifest.encoder!, options);
      const vector = method === "words" ? undefined : await (await embedder!).embed([embeddedText(texts)], request);
      const matches = index.search({ text: texts.join("\n"), vector, method, top, exact: request.exact }, allowed);
      if (matches) return { matches, method, searched, stale, notice: SEARCH_NOTICE };
      throw new PatentlabError(
        submitted ? "input" : "usage",
        `${submitted?.id ?? "The query"} has no word to search for, once words such as "the" and "wherein" are left out. Say what the invention is.`,
      );
    },
    async [Symbol.asyncDispose]() {
      index[Symbol.dispose]();
      await (await embedder?.catch(() => undefined))?.[Symbol.asyncDispose]();
    },
  };
}

/**
 * The applications that are most like one, or like a text.
 *
 * @example
 * const { matches, searched } = await findSimilar({ application: "14/123,456", earlier: true });
 */
export async function findSimilar(options: SimilarQuery & WorkspaceOptions & RunContext): Promise<SimilarResult> {
  await using searcher = await openSearcher(options);
  return await searcher.similar(options);
}
