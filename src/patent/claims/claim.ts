/** A stretch of the parsed text: `text.slice(start, end)`. */
export interface Span {
  start: number;
  end: number;
}

/** The status identifiers of 37 CFR 1.121(c). */
export type ClaimStatus =
  "original" | "currently amended" | "canceled" | "withdrawn" | "previously presented" | "new" | "not entered";

/** The four kinds of invention in 35 USC 101, and `product` for a thing whose name does not say which it is. */
export type ClaimCategory = "process" | "machine" | "manufacture" | "composition" | "product";

/** Words that refer to other claims. */
export interface ClaimReference {
  /** `claim 1`, `any one of claims 3-6`, `any preceding claim` */
  span: Span;
  /** In the order written, whether or not such claims exist. Empty where the number was left out. */
  claims: number[];
  /** Whether it offers a choice (`or`, `any`, `one of`), as 37 CFR 1.75(c) asks of a reference to several claims. */
  alternative: boolean;
  /**
   * `continues` in "The pump of claim 1, wherein", which narrows the other claim's subject. `incorporates` in
   * "A method of using the pump of claim 1", which has a subject of its own.
   */
  role: "continues" | "incorporates";
}

/** The words between the preamble and the elements. */
export interface ClaimTransition {
  /** With the subject where it is restated, and any lead-in: `the method comprising the steps of`. */
  span: Span;
  /**
   * `open`: comprising, including, having. `closed`: consisting of. `partly-closed`: consisting essentially of.
   * `wherein`: a clause, such as "wherein" or "characterized in that".
   */
  kind: "open" | "closed" | "partly-closed" | "wherein";
}

export interface Claim {
  number: number;
  /** Above `number` for a range such as `1-6. (canceled)`, which is one entry. */
  lastNumber: number;
  /** From its number to its last character before the next claim. */
  span: Span;
  /** `7.` or `1-6.`; `null` where the text has no number and the claim is numbered by its place. */
  numberSpan: Span | null;
  status: ClaimStatus | null;
  canceled: boolean;
  /** What follows the number and the status. */
  body: Span;
  /** What follows the full stop of the body's first sentence: a note, or a second sentence. It is not parsed. */
  trailing: Span | null;

  /** Whether it is live and refers to no other claim. */
  independent: boolean;
  /** Every claim that it refers to, ascending, once each. */
  dependsOn: number[];
  references: ClaimReference[];

  /** What is claimed, without its article: `computer-implemented method`. */
  subject: Span | null;
  /** `null` for a cancelled or empty claim, as are `subject`, `preamble` and `transition`. */
  category: ClaimCategory | null;
  /** Up to the transition; without one, up to the first colon, or else the whole sentence. */
  preamble: Span | null;
  transition: ClaimTransition | null;
  /** The parts, steps and wherein clauses, in one flat list, without the punctuation and "and" between them. */
  elements: Span[];
}

export type ClaimOutline = Omit<Claim, "elements">;
