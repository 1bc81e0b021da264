// The applications of a cohort that have a task's label.
import type { Cohort } from "../../corpus/cohort.js";
import type { Corpus } from "../../corpus/corpus.js";
import type { Filing } from "../../features/inputs.js";
import type { Section } from "../../patent/application.js";
import { type Monitor, startStep, throwIfCancelled } from "../../progress.js";
import { examinerSpellings, filingOf, type KnownMetadata } from "./filing.js";
import { type LeftOut, type LeftOutReason, leaveOut } from "./left-out.js";

export interface Labelled<Label> {
  label: Label;
  /** When the label became known (`YYYY-MM-DD`), where that is not on filing. */
  decidedOn?: string | null;
}

/** What a task's label is, and which applications have one. */
export interface Labelling<Label> {
  /** The label, or why there is none. `filing.examiner` is one key for each examiner. */
  labelOf(application: KnownMetadata, filing: Filing): Labelled<Label> | LeftOutReason;
  /** The cohort without applications that can have no label, so that their text need not be read. */
  narrow?(cohort: Cohort): Cohort;
  /** A section that is itself to be predicted. It is read beside the inputs, and a row without it is left out. */
  target?: Section;
}

export interface Case<Label> extends Labelled<Label> {
  id: string;
  filing: Filing;
  generated: boolean;
}

export interface Cases<Label> {
  cases: Case<Label>[];
  /** Holds every case, and perhaps other applications. */
  cohort: Cohort;
  target: Section | undefined;
  /** The ids and names of each examiner. */
  spellings: Map<string, Set<string>>;
  leftOut: LeftOut;
}

export async function selectCases<Label>(
  corpus: Corpus,
  cohort: Cohort,
  labelling: Labelling<Label>,
  monitor: Monitor,
): Promise<Cases<Label>> {
  const result: Cases<Label> = {
    cases: [],
    cohort: labelling.narrow?.(cohort) ?? cohort,
    target: labelling.target,
    spellings: new Map(),
    leftOut: {},
  };
  const report = startStep(monitor, "Selecting the cohort", "applications");
  for await (const rows of corpus.metadata(cohort)) {
    throwIfCancelled(monitor);
    for (const row of rows) {
      const { id, examiner, generated } = row;
      const filing = filingOf(row, examiner);
      const labelled = labelling.labelOf(row, filing);
      if (typeof labelled === "string") {
        leaveOut(result.leftOut, labelled);
        continue;
      }
      result.cases.push({ id, filing, ...labelled, generated: generated === true });
      if (examiner !== null && !result.spellings.has(examiner))
        result.spellings.set(examiner, new Set(examinerSpellings(row)));
    }
    report(result.cases.length);
  }
  return result;
}
