// What each route does. Each is a call of the library.

import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import type { Chart } from "../../charts/chart.js";
import type { CohortRow } from "../../corpus/corpus.js";
import { exportCorpus } from "../../corpus/export-corpus.js";
import { importFiles } from "../../corpus/import-files.js";
import { countApplications, getApplication, listApplications } from "../../corpus/list-applications.js";
import { Snapshot } from "../../corpus/snapshot.js";
import { PatentlabError } from "../../errors.js";
import type { RunContext } from "../../models/model.js";
import { VERSION } from "../../package.js";
import { GENERATED_NOTICE } from "../../patent/application.js";
import { checkDraft } from "../../review/check-draft.js";
import { reviewWith } from "../../review/review-draft.js";
import { setup } from "../../review/setup.js";
import { manifestPath } from "../../search/manifest.js";
import { textOfDocument } from "../../sources/drafts/read-draft.js";
import { findExaminers } from "../../studies/examiner-list.js";
import { examinerProfile } from "../../studies/examiner-profile.js";
import { modelReport } from "../../studies/model-report.js";
import { listStudies, readStudy } from "../../studies/output/saved-studies.js";
import type { Study } from "../../studies/study.js";
import { cohortTrends } from "../../studies/trends.js";
import { readSubmissions } from "../../tasks/dataset/submissions.js";
import { listModels } from "../../tasks/manage-models.js";
import { type Prediction, predictWith } from "../../tasks/predict.js";
import { TASKS } from "../../tasks/registry.js";
import type { Shelf } from "../../tasks/shelf.js";
import { buildIndex } from "../../tasks/similar/build-index.js";
import { updateAnyIndex } from "../../tasks/similar/follow-corpus.js";
import { train } from "../../tasks/train.js";
import { type WorkspaceOptions, workspacePaths } from "../../workspace/paths.js";
import { type Input, pageOf, type RouteName, TRAINABLE } from "../routes.js";

type Operation<Name extends RouteName> = (
  input: Input<Name>,
  context: WorkspaceOptions & RunContext,
  given: { shelf: Shelf; bytes: Uint8Array; folder: string },
) => Promise<object>;

export interface DrawnStudy extends Omit<Study, "charts"> {
  charts: (Chart & { svg: string })[];
}

async function drawn(study: Study): Promise<DrawnStudy> {
  const { drawChart } = await import("../../charts/draw.js");
  const mark = study.generated ? GENERATED_NOTICE : undefined;
  return { ...study, charts: study.charts.map((chart) => ({ ...chart, svg: drawChart(chart, mark) })) };
}

export const OPERATIONS = {
  async status(_, context) {
    const { size, generated } = await Snapshot.of(context.workspace);
    return {
      version: VERSION,
      applications: size,
      generatedApplications: generated,
      models: (await listModels(context)).map(({ name, task }) => ({ name, task })),
      hasIndex: existsSync(manifestPath(workspacePaths(context.workspace).index)),
      trainable: { tasks: TASKS, models: TRAINABLE },
    };
  },

  async readDraft({ name }, context, { bytes }) {
    if (/^\.(?:xml|jsonl?)$/i.test(extname(name)))
      throw new PatentlabError(
        "input",
        `${name}: it holds records. Import it, and review the application from its page.`,
      );
    return { text: await textOfDocument(name, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), context) };
  },
  check: ({ text, name, disable }, context) => checkDraft({ ...context, draft: { text, name }, disable }),
  review: ({ text, name, against, ...options }, context, { shelf }) =>
    reviewWith(shelf, {
      ...options,
      ...context,
      draft: { text, name },
      against: against === undefined ? undefined : { text: against, name: "the earlier version" },
    }),

  async applications({ offset, limit, ...cohort }, context) {
    const items: CohortRow[] = [];
    let skipped = 0;
    for await (const row of listApplications({ ...context, cohort, limit: offset + limit }))
      if (skipped++ >= offset) items.push(row);
    return { items, total: (await countApplications({ ...context, cohort })).applications, offset, limit };
  },
  application: ({ id }, { workspace }) => getApplication({ workspace, id }),
  async similar({ id, top }, context, { shelf }) {
    // Given as a string, the id could be taken for a file's name.
    const application = await getApplication({ workspace: context.workspace, id });
    return (await shelf.searcher()).similar({ ...context, application, top });
  },
  search: async ({ query, top, ...cohort }, context, { shelf }) =>
    (await shelf.searcher()).similar({ ...context, query, top, cohort }),
  trends: async (cohort, context) => drawn(await cohortTrends({ ...context, cohort })),
  export: ({ format, ...cohort }, context, { folder }) =>
    exportCorpus({ ...context, cohort, format, out: join(folder, `applications.${format}`) }),

  examiners: (query, context) => findExaminers({ ...context, ...query, of: "examiner" }),
  examiner: async ({ id }, context) => drawn(await examinerProfile({ ...context, examiner: id })),
  artUnits: (query, context) => findExaminers({ ...context, ...query, of: "art-unit" }),
  artUnit: async ({ id }, context) => drawn(await examinerProfile({ ...context, artUnit: id })),

  models: async (page, context) => pageOf(await listModels(context), page),
  modelReport: async ({ name }, context) => drawn(await modelReport({ ...context, name })),
  async predict({ name, records }, context, { shelf }) {
    const [model, results] = [await shelf.model(name), [] as Prediction[]];
    for await (const batch of readSubmissions({ records }, context))
      results.push(...(await predictWith(model, batch, context)));
    return { results };
  },

  studies: async (page, context) => pageOf(await listStudies(context), page),
  study: async ({ name }, context) => drawn(await readStudy({ ...context, name })),

  setupPlan: async (cohort, context) => (await setup({ ...context, cohort, dryRun: true })).plan,
  async import({ name }, context, { folder }) {
    // A file's path is how the corpus knows a corrected version of it, so each name has one.
    const path = join(dirname(folder), name);
    await rename(join(folder, name), path);
    const report = await importFiles({ ...context, paths: [path] }).finally(() => rm(path, { force: true }));
    await updateAnyIndex(context);
    return report;
  },
  setup: ({ download, ...cohort }, context) => setup({ ...context, cohort, confirm: async () => download }),
  train: ({ classes, filed, decisions, examiners, artUnits, ...recipe }, context) =>
    train({ ...context, ...recipe, cohort: { classes, filed, decisions, examiners, artUnits } }),
  index: (_, context) => buildIndex(context),
} satisfies { [Name in Exclude<RouteName, "jobs" | "job" | "cancel">]: Operation<Name> };

export type Results = { [Name in keyof typeof OPERATIONS]: Awaited<ReturnType<(typeof OPERATIONS)[Name]>> };
