// A patent application as the corpus holds it. Fields that HUPD has keep HUPD's names, in files and in code alike.

export const DECISIONS = ["ACCEPTED", "REJECTED", "PENDING", "CONT-ACCEPTED", "CONT-REJECTED", "CONT-PENDING"] as const;

/** HUPD's six labels. `CONT-` marks a continuation, continuation-in-part or divisional. */
export type Decision = (typeof DECISIONS)[number];

export const SECTIONS = ["title", "abstract", "claims", "background", "summary", "description"] as const;

/** A part of an application's text. */
export type Section = (typeof SECTIONS)[number];

/** The field of `Application` that holds each section. */
export const SECTION_FIELDS = {
  title: "title",
  abstract: "abstract",
  claims: "claims",
  background: "background",
  summary: "summary",
  description: "full_description",
} as const satisfies Record<Section, keyof Application>;

export type EntitySize = "UNDISCOUNTED" | "SMALL" | "MICRO";

export interface Inventor {
  inventor_name_last: string | null;
  inventor_name_first: string | null;
  inventor_city: string | null;
  inventor_state: string | null;
  inventor_country: string | null;
}

/** An application without its long text. What is unknown is `null`; dates are `YYYY-MM-DD`. */
export interface ApplicationMetadata {
  /** The application number, else the publication number, else `US` and the patent number, else a table's own id. */
  id: string;
  /** `14123456` */
  application_number: string | null;
  /** `US20110002889A1` */
  publication_number: string | null;
  /** `10918535` */
  patent_number: string | null;
  title: string | null;

  /** The label that the USPTO status implies where there is one, else the published label. */
  decision: Decision | null;
  /** The label that a source stated in a `decision` field. */
  published_decision: Decision | null;
  /** The USPTO's status, in words. */
  appl_status_desc: string | null;
  appl_status_code: number | null;
  appl_status_date: string | null;
  /** Whether it has a continuation, continuation-in-part or divisional parent. */
  continuation: boolean | null;
  /** Whether it claims foreign priority. */
  foreign: boolean | null;

  filing_date: string | null;
  /** Known whenever `filing_date` is, and sometimes when it is not. */
  filing_year: number | null;
  date_produced: string | null;
  date_published: string | null;
  patent_issue_date: string | null;
  abandon_date: string | null;

  /** Class codes are `G06F17/30`, or `G06F1730` where the source did not say where the slash goes. */
  main_cpc_label: string | null;
  cpc_labels: string[] | null;
  main_ipcr_label: string | null;
  ipcr_labels: string[] | null;
  uspc_class: string | null;
  uspc_subclass: string | null;

  examiner_id: string | null;
  examiner_name_last: string | null;
  examiner_name_first: string | null;
  examiner_name_middle: string | null;
  examiner_art_unit: string | null;
  entity_size: EntitySize | null;
  inventor_list: Inventor[] | null;

  /** True for a record from the generator, which describes no real application. */
  generated: boolean | null;
}

export interface ApplicationText {
  abstract: string | null;
  claims: string | null;
  background: string | null;
  summary: string | null;
  full_description: string | null;
}

export interface Application extends ApplicationMetadata, ApplicationText {}

/** What one source says of an application: any of its fields, cleaned. What the source does not say is left out. */
export type ApplicationRecord = { [Field in keyof Application]?: NonNullable<Application[Field]> };

/** What every screen and report says when generated records took part. */
export const GENERATED_NOTICE = "GENERATED DATA: these figures are an illustration, not a result.";

/** What stands beside every probability of a grant. */
export const PROBABILITY_NOTICE =
  "A probability is the share of similar filings that were eventually granted, often with narrower claims. It is not legal advice.";
