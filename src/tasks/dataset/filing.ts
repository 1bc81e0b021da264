import type { Filing } from "../../features/inputs.js";
import type { ApplicationMetadata } from "../../patent/application.js";
import { examinerNameKey } from "../../patent/examiners.js";

/** An application's metadata from the corpus, where what is unknown is null, or from a file, where it is left out. */
export type KnownMetadata = Partial<Omit<ApplicationMetadata, "inventor_list">>;

/** The one way from an application to a model. It passes on nothing that is learned after filing or assignment. */
export function filingOf(application: KnownMetadata, examiner: string | null): Filing {
  return {
    examiner,
    artUnit: application.examiner_art_unit ?? null,
    year: application.filing_year ?? null,
    date: application.filing_date ?? null,
    classCode:
      application.main_ipcr_label ??
      application.main_cpc_label ??
      application.ipcr_labels?.[0] ??
      application.cpc_labels?.[0] ??
      null,
    entity: application.entity_size ?? null,
  };
}

/** A filing as it stood before it was filed. */
export function asDraft(filing: Filing): Filing {
  return { ...filing, examiner: null, artUnit: null, year: null, date: null };
}

/** The ways in which an application names its examiner, surest first. */
export function examinerSpellings(application: KnownMetadata): string[] {
  const {
    examiner_id: id,
    examiner_name_last: last,
    examiner_name_first: first,
    examiner_name_middle: middle,
  } = application;
  const names = last ? [examinerNameKey({ last, first, middle }), examinerNameKey({ last, first })] : [];
  return [...new Set(id ? [id, ...names] : names)];
}

/** Finds the examiner that a model knows under whichever id or name a new record gives. */
export class ExaminerDirectory {
  /** Null for a spelling that several examiners share. */
  readonly #examiners: Map<string, string | null>;

  constructor(entries: Iterable<readonly [string, string | null]> = []) {
    this.#examiners = new Map(entries);
  }

  add(examiner: string, spellings: readonly string[]): void {
    this.#examiners.set(examiner, examiner);
    for (const spelling of spellings) {
      const holder = this.#examiners.get(spelling);
      if (holder !== spelling)
        this.#examiners.set(spelling, holder === undefined || holder === examiner ? examiner : null);
    }
  }

  has(examiner: string): boolean {
    return this.#examiners.get(examiner) === examiner;
  }

  /** A stranger keeps the record's own spelling. */
  find(spellings: readonly string[]): string | null {
    return spellings.map((spelling) => this.#examiners.get(spelling)).find(Boolean) ?? spellings[0] ?? null;
  }

  entries(): [string, string | null][] {
    return [...this.#examiners];
  }
}
