/** A selection of applications. Every given condition must hold; within a list, any value may match. */
export interface Cohort {
  /** Prefixes of the main class code (IPC, or CPC where there is none), such as `G06F` or `G06F17/30`. */
  classes?: string[];
  /** Match `classes` against all of an application's codes, not the main one alone. */
  anyClass?: boolean;
  /** Match `classes` in this scheme only. */
  scheme?: "ipc" | "cpc";
  /** A year or date, or a range of them with either end open: `2014`, `2011..2016`, `2014-06-19..`. */
  filed?: string;
  decisions?: string[];
  /** Examiners' ids or names (`LAST, FIRST`). */
  examiners?: string[];
  artUnits?: string[];
  /** Application, publication or patent numbers, in any usual spelling, or tables' own ids. */
  ids?: string[];
  /** An SQL condition on the corpus's columns. */
  where?: string;
  /** Which label `decision` holds: the one the status implies where known (the default), or the published one. */
  labels?: "status" | "published";
}
