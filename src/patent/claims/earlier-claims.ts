// What reading one claim needs to know of those before it.
import type { ClaimCategory } from "./claim.js";
import { LIMITS, refuse } from "./limits.js";
import type { Mention } from "./references.js";
import { categoryOfNoun, findSubject, type Subject } from "./subject.js";

export interface Parent {
  category: ClaimCategory;
  /** The last word of its subject. */
  noun: string | undefined;
}

/** The live claims read so far, which references are resolved against. */
export class EarlierClaims {
  readonly byNumber = new Map<number, Parent>();
  readonly #subjects = new Map<string, Subject>();
  #last: number | undefined;
  #named = 0;

  add(number: number, parent: Parent): void {
    this.byNumber.set(number, parent);
    this.#last = number;
  }

  /** The subject of a claim that opens with these words. Most dependent claims open alike, so it is remembered. */
  subjectOf(opening: string): Subject {
    const subject = this.#subjects.get(opening) ?? findSubject(opening);
    this.#subjects.set(opening, subject);
    return subject;
  }

  resolve({ target, only }: Mention): number[] {
    if (target === "previous") return this.#last ? [this.#last] : [];
    this.#named += target === "earlier" ? this.byNumber.size : target.reduce((sum, [a, b]) => sum + b - a + 1, 0);
    if (this.#named > LIMITS.dependencies) refuse("dependencies");

    const numbers: number[] = [];
    if (target === "earlier") {
      const category = only && categoryOfNoun(only.toLowerCase());
      for (const [number, claim] of this.byNumber) if (!category || claim.category === category) numbers.push(number);
    } else {
      for (const [from, to] of target) for (let number = from; number <= to; number++) numbers.push(number);
    }
    return numbers;
  }
}
