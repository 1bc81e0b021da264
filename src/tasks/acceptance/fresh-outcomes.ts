// Scores a saved model on decided applications other than its own test part. Whatever it learned from is left out,
// by id and by text, so that no evaluation can flatter it.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Cohort } from "../../corpus/cohort.js";
import { openCorpus } from "../../corpus/corpus.js";
import { type Monitor, warn } from "../../progress.js";
import { hasAnySection } from "../dataset/choose-inputs.js";
import { gatherTexts } from "../dataset/gather-texts.js";
import { type LeftOut, leaveOut } from "../dataset/left-out.js";
import { groupOfId, groupOfText } from "../dataset/split.js";
import { inputsOf, readSubmissions, type SubmissionOptions, type Submitted } from "../dataset/submissions.js";
import type { OpenModel } from "../saved/open-model.js";
import { readSeen } from "../saved/records.js";
import type { Outcome } from "./assess.js";
import { loadBaselines, outcomesOf } from "./baselines.js";
import { labelOf, selectCases } from "./cases.js";
import { type Part, selectPart } from "./dataset.js";

export interface ScoredCases {
  outcomes: Outcome[];
  leftOut: LeftOut;
  generated: boolean;
}

async function scoreParts(
  model: OpenModel,
  parts: AsyncIterable<Part>,
  leftOut: LeftOut,
  monitor: Monitor,
): Promise<ScoredCases> {
  const wasSeen = await readSeen(model.path);
  const baselines = await loadBaselines(model.path);
  const sections = model.manifest.settings.text;
  const result: ScoredCases = { outcomes: [], leftOut, generated: model.manifest.generated };
  const scored = new Set<string>();
  for await (const part of parts) {
    const rows = [...part.cases.keys()].filter((row) => {
      const { id } = part.cases[row]!;
      if (sections.length > 0 && !hasAnySection(part.inputs.texts, sections, row)) leaveOut(leftOut, "noText");
      else if (wasSeen(id, part.groups[row]!)) leaveOut(leftOut, "seen");
      else if (scored.has(id)) leaveOut(leftOut, "duplicate");
      else return scored.add(id);
      return false;
    });
    const fresh = selectPart(part, rows);
    result.generated ||= fresh.cases.some(({ generated }) => generated);
    for (const outcome of await outcomesOf(fresh, model.scorer, baselines, monitor)) result.outcomes.push(outcome);
  }
  return result;
}

export function scoreCohort(
  model: OpenModel,
  workspace: string | undefined,
  cohort: Cohort,
  monitor: Monitor,
): Promise<ScoredCases> {
  const { settings, recipe } = model.manifest;
  const leftOut: LeftOut = {};
  async function* parts(): AsyncIterable<Part> {
    using corpus = await openCorpus(workspace);
    const labels = cohort.labels ?? recipe.cohort?.labels;
    const selected = await selectCases(corpus, { ...cohort, labels }, recipe.continuations ?? false, monitor);
    Object.assign(leftOut, selected.leftOut);
    const { cases, spellings } = selected;
    // This corpus may know an examiner by another id or name than the one that the model learned from.
    const filings = cases.map(({ filing }) =>
      filing.examiner === null
        ? filing
        : {
            ...filing,
            examiner: model.familiarity.examiners.find([filing.examiner, ...spellings.get(filing.examiner)!]),
          },
    );
    const scratch = await mkdtemp(join(tmpdir(), "patentlab-"));
    try {
      const ids = cases.map(({ id }) => id);
      const { texts, groups } = await gatherTexts(
        corpus,
        selected.cohort,
        ids,
        settings.text,
        join(scratch, "texts"),
        monitor,
      );
      yield { cases, groups, inputs: { filings, texts } };
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }
  return scoreParts(model, parts(), leftOut, monitor);
}

export function scoreSubmissions(model: OpenModel, source: SubmissionOptions, monitor: Monitor): Promise<ScoredCases> {
  const { settings, recipe } = model.manifest;
  const leftOut: LeftOut = {};
  const labelIn = ({ application }: Submitted): ReturnType<typeof labelOf> => {
    const { decision, published_decision: published, continuation } = application;
    if (continuation && !recipe.continuations) return "continuation";
    return labelOf(
      recipe.cohort?.labels === "published" ? published : (decision ?? published),
      recipe.continuations ?? false,
    );
  };
  async function* parts(): AsyncIterable<Part> {
    for await (const batch of readSubmissions(source, monitor)) {
      const decided = batch.flatMap((submission) => {
        if ("error" in submission) {
          if (!leftOut.unreadable) warn(monitor, submission.error);
          leaveOut(leftOut, "unreadable");
          return [];
        }
        const label = labelIn(submission);
        if (typeof label === "string") leaveOut(leftOut, label);
        return typeof label === "string" ? [] : [{ ...submission, label }];
      });
      const inputs = inputsOf(
        decided.map(({ application }) => application),
        settings.text,
        model.familiarity.examiners,
      );
      yield {
        cases: decided.map(({ id, label, application }, row) => ({
          id,
          label,
          filing: inputs.filings[row]!,
          decidedOn: null,
          generated: application.generated === true,
        })),
        groups: Float64Array.from(
          decided,
          ({ id, application }) =>
            groupOfText(application.abstract ?? "") ?? groupOfText(application.claims ?? "") ?? groupOfId(id),
        ),
        inputs,
      };
    }
  }
  return scoreParts(model, parts(), leftOut, monitor);
}
