import * as z from "zod";
import { measureClaims } from "../../features/claim-measures.js";
import { type ClaimNorms, claimNormsSchema, claimStanding, fitClaimNorms } from "../../features/claim-standing.js";
import type { Examples, Filing, Inputs } from "../../features/inputs.js";
import { TextReader, type Texts } from "../../features/texts.js";
import { CLAIM_MEASURES, type ClaimMeasure } from "../../patent/claims/measure-names.js";
import { breathe, type Monitor, startStep } from "../../progress.js";
import type { Contribution } from "../model.js";
import { explainByColumn, type FittedMember, type Member, type Term } from "./member.js";

const MEASURES = Object.keys(CLAIM_MEASURES) as ClaimMeasure[];
const FIRST_CLAIM_WORDS: ClaimMeasure = "firstClaimWords";
const STANDING = "firstClaimStanding";

/** The measures are saved by name, so that a model keeps its columns when later versions add more. */
export const claimsStateSchema = z.object({ measures: z.array(z.enum(MEASURES)), norms: claimNormsSchema });

type ClaimsState = z.infer<typeof claimsStateSchema>;
type Measured = Record<ClaimMeasure, Float64Array>;

async function measureAll(claims: Texts, monitor: Monitor): Promise<Measured> {
  const rows = claims.lengths.length;
  const measured = Object.fromEntries(MEASURES.map((name) => [name, new Float64Array(rows)])) as Measured;
  const report = startStep(monitor, "Measuring claims", "applications", rows);
  using reader = new TextReader(claims);
  for (let row = 0; row < rows; row++) {
    const measures = measureClaims(reader.text(row));
    for (const name of MEASURES) measured[name][row] = measures?.[name] ?? Number.NaN;
    if (row % 256 < 255) continue;
    report(row + 1);
    await breathe(monitor);
  }
  return measured;
}

/** The claim measures on a log scale, and the first claim's standing in its field. */
export class ClaimsMember implements Member {
  readonly columns: Member["columns"];
  readonly state: ClaimsState;

  constructor(state: ClaimsState) {
    this.state = state;
    this.columns = [...state.measures, STANDING].map(() => ({ block: "claims", nonNegative: false }));
  }

  async values(inputs: Inputs, monitor: Monitor): Promise<Float64Array[]> {
    return this.valuesWith(inputs.filings, await measureAll(inputs.texts.claims!, monitor));
  }

  valuesWith(filings: readonly Filing[], measured: Measured): Float64Array[] {
    const { measures, norms } = this.state;
    const standing = measured[FIRST_CLAIM_WORDS].map((words, row) => claimStanding(norms, filings[row]!, words));
    return [...measures.map((name) => measured[name].map(Math.log1p)), standing];
  }

  async explain(_input: Inputs, terms: readonly (Term | undefined)[]): ReturnType<Member["explain"]> {
    const subjects = [...this.state.measures, STANDING].map((name, column): Omit<Contribution, "effect"> => {
      const value = terms[column]?.value ?? 0;
      return { kind: "claim-measure", name, value: Number((name === STANDING ? value : Math.expm1(value)).toFixed(2)) };
    });
    return explainByColumn(subjects, terms);
  }
}

export async function fitClaimsMember(examples: Examples, monitor: Monitor): Promise<FittedMember<ClaimsMember>> {
  const measured = await measureAll(examples.texts.claims!, monitor);
  const norms: ClaimNorms = fitClaimNorms(examples.filings, measured[FIRST_CLAIM_WORDS]);
  const member = new ClaimsMember({ measures: MEASURES, norms });
  return { member, heldOut: member.valuesWith(examples.filings, measured) };
}
