// What an application is about, and where and by whom it will be examined.
import { classTitles, unitFacts } from "../../corpus/label-facts.js";
import type { KnownMetadata } from "../dataset/filing.js";
import { rankingTask } from "./ranking-task.js";

const CODE_LENGTHS = { section: 1, class: 3, subclass: 4 };

/** Main first. Without a scheme, those of IPC, or of CPC where there are none. */
function codesOf(application: KnownMetadata, scheme: "ipc" | "cpc" | undefined): string[] {
  const ipc = [application.main_ipcr_label ?? [], application.ipcr_labels ?? []].flat();
  // CPC's section Y only tags applications that are classed elsewhere.
  const cpc = [application.main_cpc_label ?? [], application.cpc_labels ?? []].flat().filter((code) => code[0] !== "Y");
  return scheme === "ipc" || (!scheme && ipc.length > 0) ? ipc : cpc;
}

export const subject = rankingTask({
  options: ["level", "multiLabel"],
  meta: ["year", "entity"],
  labelling: ({ level = "subclass", cohort }) => ({
    labelOf(application) {
      const length = CODE_LENGTHS[level];
      const codes = codesOf(application, cohort?.scheme).map((code) => code.slice(0, length));
      return codes[0]?.length === length
        ? { label: [...new Set(codes.filter((code) => code.length === length))] }
        : "unclassified";
    },
  }),
  facts: (context) => classTitles(context.workspace, context),
});

export const artUnit = rankingTask({
  options: [],
  meta: ["year", "class", "entity"],
  labelling: () => ({ labelOf: (_, filing) => (filing.artUnit === null ? "unassigned" : { label: [filing.artUnit] }) }),
  facts: (context) => unitFacts(context.workspace, "examiner_art_unit", context),
});

export const examiner = rankingTask({
  options: [],
  meta: ["year", "class", "art-unit", "entity"],
  labelling: () => ({
    labelOf: (_, filing) => (filing.examiner === null ? "unassigned" : { label: [filing.examiner] }),
  }),
  facts: (context) => unitFacts(context.workspace, "examiner", context),
});
