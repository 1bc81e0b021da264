// Labelled applications for a saved model other than its own test part, from a cohort or from files.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Cohort } from "../../corpus/cohort.js";
import { openCorpus } from "../../corpus/corpus.js";
import { textsOf } from "../../features/texts.js";
import { type Monitor, warn } from "../../progress.js";
import type { Saved, TaskTypes } from "../task.js";
import { type Case, type Labelling, selectCases } from "./cases.js";
import { examinerSpellings, filingOf } from "./filing.js";
import { gatherTexts } from "./gather-texts.js";
import { type LeftOut, leaveOut } from "./left-out.js";
import type { Part } from "./parts.js";
import { groupOfId, groupOfText } from "./split.js";
import { inputsOf, readSubmissions, type SubmissionOptions, type Submitted, sectionText } from "./submissions.js";

/** Each part is valid until the next is asked for. `leftOut` fills as they come. */
export interface FreshParts<Label> {
  parts: AsyncIterable<Part<Label>>;
  leftOut: LeftOut;
}

export function partsOfCohort<Label>(
  { info, familiarity }: Saved<TaskTypes>,
  labelling: Labelling<Label>,
  workspace: string | undefined,
  cohort: Cohort,
  monitor: Monitor,
): FreshParts<Label> {
  const leftOut: LeftOut = {};
  async function* parts(): AsyncIterable<Part<Label>> {
    const corpus = await openCorpus(workspace);
    // This corpus may know an examiner by another id or name than the one that the model learned from.
    const renaming: Labelling<Label> = {
      ...labelling,
      labelOf: (application, filing) => {
        const examiner =
          filing.examiner && familiarity.examiners.find([filing.examiner, ...examinerSpellings(application)]);
        const known = { ...filing, examiner };
        const labelled = labelling.labelOf(application, known);
        return typeof labelled === "string" ? labelled : { ...labelled, filing: known };
      },
    };
    const labels = cohort.labels ?? info.cohort.labels;
    const { cases, target, ...selected } = await selectCases(corpus, { ...cohort, labels }, renaming, monitor);
    Object.assign(leftOut, selected.leftOut);
    const scratch = await mkdtemp(join(tmpdir(), "patentlab-"));
    try {
      const ids = cases.map(({ id }) => id);
      const sections = [...info.settings.text, ...(target ? [target] : [])];
      const { texts, groups } = await gatherTexts(
        corpus,
        selected.cohort,
        ids,
        sections,
        join(scratch, "texts"),
        monitor,
      );
      const read = Object.fromEntries(info.settings.text.map((section) => [section, texts[section]]));
      const inputs = { filings: cases.map(({ filing }) => filing), texts: read };
      yield { cases, groups, inputs, target: target && texts[target] };
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  }
  return { parts: parts(), leftOut };
}

export function partsOfSubmissions<Label>(
  { info, familiarity }: Saved<TaskTypes>,
  labelling: Labelling<Label>,
  source: SubmissionOptions,
  monitor: Monitor,
): FreshParts<Label> {
  const leftOut: LeftOut = {};
  const { target } = labelling;

  function casesOf({ id, application }: Submitted): (Case<Label> & Submitted)[] {
    // As in the corpus, `decision` is the kind of label that the model learned.
    const published = application.published_decision;
    const decision = info.cohort.labels === "published" ? published : (application.decision ?? published);
    const filing = filingOf(application, familiarity.examiners.find(examinerSpellings(application)));
    const labelled = labelling.labelOf({ ...application, decision }, filing);
    if (typeof labelled !== "string")
      return [{ id, filing, ...labelled, generated: application.generated === true, application }];
    leaveOut(leftOut, labelled);
    return [];
  }

  async function* parts(): AsyncIterable<Part<Label>> {
    for await (const batch of readSubmissions(source, monitor)) {
      const cases = batch.flatMap((submission) => {
        if (!("error" in submission)) return casesOf(submission);
        if (!leftOut.unreadable) warn(monitor, submission.error);
        leaveOut(leftOut, "unreadable");
        return [];
      });
      const applications = cases.map(({ application }) => application);
      yield {
        cases,
        groups: Float64Array.from(
          cases,
          ({ id, application }) =>
            groupOfText(application.abstract ?? "") ?? groupOfText(application.claims ?? "") ?? groupOfId(id),
        ),
        inputs: inputsOf(applications, info.settings.text, familiarity.examiners),
        target: target && textsOf(applications.map((application) => sectionText(application, target))),
      };
    }
  }
  return { parts: parts(), leftOut };
}
