import type { JSX } from "preact";
import { formatCount } from "../../format.js";
import type { Estimate } from "../../metrics/intervals.js";
import type { TaskName } from "../../tasks/registry.js";
import type { ModelInfo } from "../../tasks/saved/manifest.js";
import { addressOf, pathOf, queryString } from "../address.js";
import { type Results, useApi } from "../api.js";
import { Empty, Loaded } from "../parts/states.js";
import { StudyView } from "../parts/study.js";
import { Interval, Pager, Table } from "../parts/table.js";
import type { PageProps } from "./page.js";

const RANKING = { top1: "Top-1", top5: "Top-5", macroF1: "Macro F1" };
/** A task's models are ranked by its first measure. */
const MEASURES: Record<TaskName, Record<string, string>> = {
  acceptance: { auc: "AUC", balancedAccuracy: "Balanced accuracy", logLoss: "Log loss" },
  subject: RANKING,
  "art-unit": RANKING,
  examiner: RANKING,
  language: { accuracy: "Accuracy", perplexity: "Perplexity" },
  abstract: { rougeL: "ROUGE-L", rouge1: "ROUGE-1", rouge2: "ROUGE-2" },
};

const scoreOf = ({ scores }: ModelInfo, measure: string): Estimate | undefined =>
  (scores as Record<string, Estimate> | null)?.[measure];

function Board({ task, models }: { task: TaskName; models: ModelInfo[] }): JSX.Element {
  const measures = Object.keys(MEASURES[task]);
  const rank = (info: ModelInfo): number => scoreOf(info, measures[0]!)?.value ?? -1;
  return (
    <div class="card">
      <h2 class="capital">{task.replace("-", " ")}</h2>
      <Table
        label={`Models for ${task}`}
        header={["Name", "Model", ...Object.values(MEASURES[task]), "Tested on"]}
        numbers={[2, 3, 4, 5]}
        rows={models
          .toSorted((a, b) => rank(b) - rank(a))
          .map((info) => [
            <a key="name" href={addressOf(["models", info.name])}>
              {info.name}
            </a>,
            `${info.model}${info.generated ? " (illustration)" : ""}`,
            ...measures.map((measure) => (
              <Interval key={measure} of={scoreOf(info, measure)} format={(value) => value.toFixed(3)} />
            )),
            formatCount(info.rows.test),
          ])}
      />
    </div>
  );
}

function Leaderboard({ offset }: { offset: string | undefined }): JSX.Element {
  return (
    <Loaded from={useApi<Results["models"]>(`/models${queryString({ limit: 200, offset })}`)}>
      {(page) =>
        page.items.length === 0 ? (
          <Empty>
            There is no model yet. <a href="#/jobs">Train one.</a>
          </Empty>
        ) : (
          <>
            <p class="note">
              Held-out scores with their 95% intervals. Models are comparable only if they share a cohort and a split.
            </p>
            {(Object.keys(MEASURES) as TaskName[]).map((task) => {
              const models = page.items.filter((info) => info.task === task);
              return models.length > 0 && <Board key={task} task={task} models={models} />;
            })}
            {page.total > page.limit && <Pager page={page} />}
          </>
        )
      }
    </Loaded>
  );
}

export function ModelsPage({ parts: [, name], query }: PageProps): JSX.Element {
  if (name) return <StudyView path={pathOf(["models", name, "report"])} heading={name} />;
  return (
    <>
      <h1>Models</h1>
      <Leaderboard offset={query.get("offset") ?? undefined} />
    </>
  );
}
