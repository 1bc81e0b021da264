// The groups that each application belongs to. Nothing here about a person leaves the study, or reaches a model.
import { STATE_CODES } from "../../charts/states.js";
import type { CohortOptions } from "../../corpus/cohort.js";
import { jsonObject } from "../../corpus/corpus.js";
import { selectCohort } from "../../corpus/select-cohort.js";
import { Snapshot } from "../../corpus/snapshot.js";
import type { Decision } from "../../patent/application.js";
import { startStep } from "../../progress.js";
import type { NameCounts } from "../../sources/ssa-names.js";

/** The HUPD paper's: a name counts for a sex if this share of those born with it were recorded so. */
const THRESHOLD = 0.95;
const STATES = new Set(Object.values(STATE_CODES));
const ENTITIES: Readonly<Record<string, string>> = { UNDISCOUNTED: "Large", SMALL: "Small", MICRO: "Micro" };

export const UNESTIMATED = "Not estimated";
export const WITH_WOMAN = "At least one woman";

/** `reference` is the group that the others are measured against. Without one, each is measured against all the rest. */
export const GROUPINGS = {
  entity: { title: "entity size", reference: "Large", needs: "No application has an entity size." },
  inventors: { title: "inventors' estimated sex", reference: "Men only", needs: "No application names its inventors." },
  examinerSex: {
    title: "examiner's estimated sex",
    reference: "Man",
    needs: "No application has its examiner's first name.",
  },
  state: { title: "first inventor's state", reference: undefined, needs: "No first inventor has a US state." },
} as const;

export type Grouping = keyof typeof GROUPINGS;

export interface Member extends Record<Grouping, string | null> {
  id: string;
  decision: Decision;
  examiner: string | null;
}

interface Row extends Pick<Member, "id" | "decision" | "examiner"> {
  entity_size: string | null;
  examiner_name_first: string | null;
  names: (string | null)[] | null;
  state: string | null;
  country: string | null;
}

/** By the first of the given names that is no initial. */
function estimateSex(given: string | null, counts: NameCounts): "Woman" | "Man" | undefined {
  const name = given
    ?.normalize("NFD")
    .replace(/\p{M}|['-]/gu, "")
    .toUpperCase()
    .match(/\p{L}{2,}/u)?.[0];
  const { women, men } = counts.get(name ?? "") ?? { women: 0, men: 0 };
  return women / (women + men) >= THRESHOLD ? "Woman" : men / (women + men) >= THRESHOLD ? "Man" : undefined;
}

function memberOf({ id, decision, examiner, ...row }: Row, counts: NameCounts | undefined): Member {
  const sexes = counts && row.names?.length ? row.names.map((name) => estimateSex(name, counts)) : undefined;
  const state = row.state?.toUpperCase() ?? "";
  return {
    id,
    decision,
    examiner,
    entity: ENTITIES[row.entity_size ?? ""] ?? null,
    inventors: !sexes ? null : sexes.includes("Woman") ? WITH_WOMAN : sexes.includes("Man") ? "Men only" : UNESTIMATED,
    examinerSex:
      counts && row.examiner_name_first ? (estimateSex(row.examiner_name_first, counts) ?? UNESTIMATED) : null,
    // Other countries' regions share some of the codes.
    state: STATES.has(state) && /^US/i.test(row.country ?? "US") ? state : null,
  };
}

/** The cohort's new filings that have a label. */
export async function readMembers(options: CohortOptions, counts: NameCounts | undefined): Promise<Member[]> {
  const snapshot = await Snapshot.of(options.workspace);
  using session = await snapshot.connect(options);
  const rows = `(SELECT *, list_transform(inventor_list, lambda one: one.inventor_name_first) AS names,
      inventor_list[1].inventor_state AS state, inventor_list[1].inventor_country AS country
    FROM ${await selectCohort(session, snapshot, options.cohort)} WHERE decision IN ('ACCEPTED', 'REJECTED', 'PENDING'))`;
  const columns = jsonObject([
    "id",
    "decision",
    "examiner",
    "entity_size",
    "examiner_name_first",
    "names",
    "state",
    "country",
  ]);
  const report = startStep(options, "Grouping", "applications");
  const members: Member[] = [];
  for await (const lines of session.strings(`SELECT ${columns} FROM ${rows}`)) {
    for (const line of lines) members.push(memberOf(JSON.parse(line), counts));
    report(members.length);
  }
  return members;
}
