// Applications whose odds of a grant are known. Each depends on the seed and its index alone, so a longer run begins
// with a shorter one, and nothing is kept from one to the next. See docs/generated-corpus.md.
import { PatentlabError } from "../../errors.js";
import { formatCount } from "../../format.js";
import type { Application, EntitySize } from "../../patent/application.js";
import { Random } from "../../random.js";
import { type Effects, type Truth, withDefaults } from "./effects.js";
import { ART_UNITS, type ArtUnit } from "./office.js";
import { describe, draftClaims, type Invention, invent } from "./prose.js";

export interface GenerateOptions {
  count: number;
  seed: number;
  /** Sizes to use in place of `DEFAULT_EFFECTS`. */
  effects?: Partial<Effects>;
}

export interface GeneratedApplication {
  application: Application;
  truth: Truth;
}

const MAX_COUNT = 9_000_000;
/** The USPTO gives series 70 to 79 to trademarks, so no patent application has such a number. */
const FIRST_NUMBER = 70_000_000;
/** Real publications number under half a million a year. */
const FIRST_PUBLICATION = 1_000_000;
const CONTINUATION_SHARE = 0.04;
const REFILED_SHARE = 0.01;
const TYPICAL_CLAIM_WORDS = 85;
const ENTITY_STEPS: Record<EntitySize, number> = { UNDISCOUNTED: 0, SMALL: 1, MICRO: 2 };

// Times are in days since 1970.
const DAY_MS = 86_400_000;
const YEAR = 365.25;
const FILINGS_START = Date.UTC(2008, 0, 1) / DAY_MS;
const FILINGS_END = Date.UTC(2018, 0, 1) / DAY_MS;
const MIDDLE_YEAR = 2012.5;
const OBSERVED = Date.UTC(2020, 0, 1) / DAY_MS;
const dateOf = (day: number): string => new Date(day * DAY_MS).toISOString().slice(0, 10);

interface Origin {
  artUnit: ArtUnit;
  invention: Invention;
  filed: number;
  continuation: boolean;
}

/** A few applications repeat the invention of an earlier one, at a later date. */
function originOf(seed: number, index: number): Origin {
  const random = new Random(seed, `invention ${index}`);
  const kind = random.next();
  if (index > 0 && kind < CONTINUATION_SHARE + REFILED_SHARE) {
    const parent = originOf(seed, random.below(index));
    const filed = parent.filed + random.below(Math.min(3 * YEAR, FILINGS_END - parent.filed));
    return { ...parent, filed, continuation: kind < CONTINUATION_SHARE };
  }
  const artUnit = random.pick(ART_UNITS);
  const filed = FILINGS_START + random.below(FILINGS_END - FILINGS_START);
  return { artUnit, invention: invent(random, artUnit.subject), filed, continuation: false };
}

/** A case closes at an even chance over a span that begins a year after filing. */
function closingSpan(granted: boolean, censoring: number): number {
  return (granted ? 3 : 3 + 2 * censoring) * YEAR;
}

function censoringShift(filed: number, censoring: number): number {
  const closed = (granted: boolean): number => Math.min(1, (OBSERVED - filed - YEAR) / closingSpan(granted, censoring));
  return Math.log(closed(true) / closed(false));
}

function generate(seed: number, index: number, effects: Effects): GeneratedApplication {
  const { artUnit, invention, filed, continuation } = originOf(seed, index);
  const { subject } = artUnit;
  const random = new Random(seed, `application ${index}`);
  const examiner = random.pick(artUnit.examiners);
  const size = random.next();
  const entity = size < 0.7 ? "UNDISCOUNTED" : size < 0.95 ? "SMALL" : "MICRO";
  const cue = random.next() < 0.5;
  const claims = draftClaims(random, invention, cue);
  const [background, summary, description] = describe(random, invention);
  const filingDate = dateOf(filed);
  const year = Number(filingDate.slice(0, 4));

  const parts = {
    base: effects.base,
    examiner: effects.examiner * examiner.leniency,
    artUnit: effects.artUnit * artUnit.leniency,
    year: effects.year * (year - MIDDLE_YEAR),
    entity: -effects.entity * ENTITY_STEPS[entity],
    wording: invention.specific ? effects.wording : -effects.wording,
    claimLength: effects.claimLength * Math.log2(claims.words / TYPICAL_CLAIM_WORDS),
    lateCue: cue ? effects.lateCue : -effects.lateCue,
  };
  const eventualLogOdds = Object.values(parts).reduce((sum, part) => sum + part);
  const granted = random.next() < 1 / (1 + Math.exp(-eventualLogOdds));
  const closed = filed + YEAR + random.next() * closingSpan(granted, effects.censoring);
  const censoring = censoringShift(filed, effects.censoring);
  const outcome = effects.censoring > 0 && closed >= OBSERVED ? "PENDING" : granted ? "ACCEPTED" : "REJECTED";
  const decision = continuation ? (`CONT-${outcome}` as const) : outcome;

  const number = String(FIRST_NUMBER + index);
  const published = dateOf(filed + 1.5 * YEAR);
  const classCodes = random.next() < 0.3 ? [subject.classCode, subject.relatedCode] : [subject.classCode];
  const application: Application = {
    id: number,
    application_number: number,
    publication_number: `US${published.slice(0, 4)}${FIRST_PUBLICATION + index}A1`,
    patent_number: outcome === "ACCEPTED" ? number : null,
    title: invention.title,
    decision,
    published_decision: decision,
    appl_status_desc: null,
    appl_status_code: null,
    appl_status_date: null,
    continuation,
    foreign: null,
    filing_date: filingDate,
    filing_year: year,
    date_produced: dateOf(filed + 1.5 * YEAR - 14),
    date_published: published,
    patent_issue_date: outcome === "ACCEPTED" ? dateOf(closed) : null,
    abandon_date: outcome === "REJECTED" ? dateOf(closed) : null,
    main_cpc_label: subject.classCode,
    cpc_labels: classCodes,
    main_ipcr_label: subject.classCode,
    ipcr_labels: [...classCodes],
    uspc_class: subject.uspcClass.padStart(3, "0"),
    uspc_subclass: null,
    examiner_id: String(900_000 + examiner.number),
    examiner_name_last: `EXAMINER ${examiner.number}`,
    examiner_name_first: null,
    examiner_name_middle: null,
    examiner_art_unit: subject.artUnit,
    entity_size: entity,
    inventor_list: [
      {
        inventor_name_last: `INVENTOR ${index + 1}`,
        inventor_name_first: null,
        inventor_city: null,
        inventor_state: null,
        inventor_country: "US",
      },
    ],
    generated: true,
    abstract: invention.abstract,
    claims: claims.text,
    background,
    summary,
    full_description: description,
  };
  return { application, truth: { ...parts, censoring, logOdds: eventualLogOdds + censoring, granted } };
}

/** Generated applications, each with the parts of its true log odds. The result can be iterated more than once. */
export function generateApplications({ count, seed, effects }: GenerateOptions): Iterable<GeneratedApplication> {
  if (!Number.isInteger(count) || count < 0 || count > MAX_COUNT) {
    const remedy = `Ask for a whole number up to ${formatCount(MAX_COUNT)}.`;
    throw new PatentlabError("usage", `Cannot generate ${count} applications. ${remedy}`);
  }
  if (!Number.isInteger(seed)) throw new PatentlabError("usage", `The seed cannot be ${seed}. Give a whole number.`);
  const sizes = withDefaults(effects);
  return {
    *[Symbol.iterator]() {
      for (let index = 0; index < count; index++) yield generate(seed, index, sizes);
    },
  };
}
