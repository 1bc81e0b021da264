// A draft's chance of a grant, where the corpus can support one.
import { PatentlabError } from "../errors.js";
import { formatCount } from "../format.js";
import type { Estimate } from "../metrics/intervals.js";
import type { Contribution } from "../models/model.js";
import type { Application, EntitySize } from "../patent/application.js";
import { parseExaminerName } from "../patent/examiners.js";
import type { Monitor } from "../progress.js";
import { assess, outcomeSchema } from "../tasks/acceptance/assess.js";
import type { AcceptancePrediction } from "../tasks/acceptance/predictor.js";
import { examinerSpellings } from "../tasks/dataset/filing.js";
import { type Submitted, sectionText } from "../tasks/dataset/submissions.js";
import { explainWith } from "../tasks/explain.js";
import { predictWith } from "../tasks/predict.js";
import type { OpenModel } from "../tasks/saved/open-model.js";
import { readHeldOut } from "../tasks/saved/records.js";
import { type Advisers, isUnavailable, type Unavailable } from "./advisers.js";
import type { Field } from "./field.js";

const LEAST_DECIDED = 200;
const MOST_PENDING = 0.25;
const REASONS = 6;
/** HUPD's outcomes end in 2020, by when nearly all filings of these years were decided. */
export const MATURE_YEARS = "2012..2014";

export interface Assumptions {
  /** An id, or a name as `LAST, FIRST`. */
  assumeExaminer?: string;
  entity?: "large" | "small" | "micro";
}

export interface Odds {
  /** The saved model that gave them. */
  modelName: string;
  /** The share of similar filings that were eventually granted, often with narrower claims. It is not legal advice. */
  probability: number;
  /** The strongest reasons each way, in log odds. */
  raises: Contribution[];
  lowers: Contribution[];
  /** How the model did on applications that it had not seen, with what a draft lacks hidden. Null if it has no test part. */
  heldOut: { rows: number; auc: Estimate | null; calibrationError: number } | null;
  /** The probability under each assumption, and under both. */
  ifAssumed: ({ assumption: string } & ({ probability: number } | Unavailable))[];
  warnings: string[];
}

const ENTITIES: Record<NonNullable<Assumptions["entity"]>, EntitySize> = {
  large: "UNDISCOUNTED",
  small: "SMALL",
  micro: "MICRO",
};

function reasonToWithhold(
  { familiarity, info }: OpenModel<"acceptance">,
  { application }: Submitted,
  field: Field,
): string | undefined {
  const { subclass, decided, pending } = field;
  const fetch = `\`patentlab setup --class ${subclass ?? "SUBCLASS"} --filed ${MATURE_YEARS}\``;
  const name = subclass ?? "its field";
  const sections = info.settings.text.filter((section) => section !== "title" && sectionText(application, section));
  // Generated prose has so few words that any real text is unlike it.
  if (
    !info.generated &&
    sections.length > 0 &&
    sections.every((section) => familiarity.hasStrangeWords(section, sectionText(application, section)))
  )
    return `The draft's words are unlike those of any field that the model learned from. Fetch its own field with \`patentlab setup --class SUBCLASS\`.`;
  if (subclass && !familiarity.knowsSubclass(subclass))
    return `The model learned from no application in ${subclass}. Run ${fetch}.`;
  if (pending > MOST_PENDING * (decided + pending))
    return `${Math.round((100 * pending) / (decided + pending))}% of the corpus's applications in ${name} are still pending, so the decided ones overstate the grant rate. Fetch older years with ${fetch}.`;
  return decided < LEAST_DECIDED
    ? `The corpus has only ${formatCount(decided)} decided applications in ${name}, and a probability needs ${LEAST_DECIDED}. Fetch more with ${fetch}.`
    : undefined;
}

/** Each assumption as fields of an application, or why the model can make nothing of it. */
function assumed(
  { info, familiarity }: OpenModel<"acceptance">,
  { assumeExaminer, entity }: Assumptions,
): { assumption: string; fields: Partial<Application> | string }[] {
  const reads = (field: string): boolean => info.settings.meta.some((own) => own.startsWith(field));
  const list: ReturnType<typeof assumed> = [];
  if (assumeExaminer !== undefined) {
    const name = parseExaminerName(assumeExaminer);
    const fields = {
      examiner_id: assumeExaminer.trim(),
      examiner_name_last: name?.last,
      examiner_name_first: name?.first,
      examiner_name_middle: name?.middle,
    };
    const isKnown = familiarity.examiners.has(familiarity.examiners.find(examinerSpellings(fields)) ?? "");
    const fault = reads("examiner")
      ? 'The model learned from no case of this examiner. Give an id, or the full name as "LAST, FIRST".'
      : "The model does not read the examiner.";
    list.push({ assumption: `examiner ${assumeExaminer}`, fields: reads("examiner") && isKnown ? fields : fault });
  }
  if (entity)
    list.push({
      assumption: `a ${entity} entity`,
      fields: reads("entity") ? { entity_size: ENTITIES[entity] } : "The model does not read the entity size.",
    });
  const [first, second] = list.map(({ fields }) => fields);
  return typeof first === "object" && typeof second === "object"
    ? [...list, { assumption: "both", fields: { ...first, ...second } }]
    : list;
}

export async function oddsOf(
  advisers: Advisers,
  draft: Submitted,
  field: Field,
  options: Assumptions & Monitor,
): Promise<Odds | Unavailable> {
  const { acceptance: model, "art-unit": units } = advisers;
  if (isUnavailable(model)) return model;
  const unavailable = reasonToWithhold(model, draft, field);
  if (unavailable) return { unavailable };

  const over = !isUnavailable(units) && model.info.settings.meta.includes("art-unit") ? units : undefined;
  async function probabilityWith(fields: Partial<Application>): Promise<number> {
    const [result] = await predictWith(
      model as OpenModel<"acceptance">,
      [{ ...draft, application: { ...draft.application, ...fields } }],
      options,
      over,
    );
    if ("error" in result!) throw new PatentlabError("input", result.error);
    return (result as AcceptancePrediction).probability;
  }
  const probability = await probabilityWith({});
  const ifAssumed: Odds["ifAssumed"] = [];
  for (const { assumption, fields } of assumed(model, options))
    ifAssumed.push({
      assumption,
      ...(typeof fields === "string" ? { unavailable: fields } : { probability: await probabilityWith(fields) }),
    });

  const { contributions, warnings = [] } = await explainWith(model, draft);
  const outcomes = await readHeldOut(model.path, outcomeSchema);
  const assessment = outcomes.length > 0 ? assess(outcomes, model.info.grantRate) : undefined;
  const scores = assessment?.asDraft ?? assessment?.scores;
  // A mark of punctuation may carry weight, but tells a drafter nothing.
  const reasons = contributions.filter(({ name }) => /\p{L}{3}/u.test(name));
  return {
    modelName: model.info.name,
    probability,
    raises: reasons.filter(({ effect }) => effect > 0).slice(0, REASONS),
    lowers: reasons.filter(({ effect }) => effect < 0).slice(0, REASONS),
    heldOut: scores ? { rows: scores.rows, auc: scores.auc, calibrationError: scores.calibrationError } : null,
    ifAssumed,
    warnings,
  };
}
