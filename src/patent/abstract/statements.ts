// Sorts a claim's elements by the grammar that each needs to stand in a sentence.
import type { Claim, Span } from "../claims/claim.js";
import { plainWords } from "./plain-words.js";

export interface Statement {
  /** A `part` is a thing or a step, and follows "includes". A `clause` has its own verb, and can be a sentence. */
  kind: "part" | "clause";
  text: string;
  /** The items after a colon: "a processor configured to: read; and write". */
  list: string[];
  conjunction: string;
}

const LABEL =
  /^(?:[([]?(?:[a-z]|[ivx]{2,4}|[a-z]?\d\d?)[)\]]|(?:[a-z]|[ivx]{2,4})\.(?= [a-z]{1,2}\b| \w+ing)|[-–—•])\.? /;
const LABEL_IN_USE = /\b(?:steps?|of|in|from|to|with|repeating) \(?(?:[a-h]|[ivx]{1,3})\)/;
const WHEREIN = /^(?:(?:and|further) )*(?:where(?:in|by)?|in which|characteri[sz]ed in that)\b[,: ]*/i;
const OPENS_PART =
  /^(?:(?:then|optionally|\w+ly),? )?(?:an?|at least \w+(?! \w+ of)|one or more(?! of)|means|\w{2,}ing)\b/i;
const FINITE_VERB =
  /\b(?:is|are|ha(?:s|ve)|can|may|does|(?:compris|includ|provid|defin|encod|denot|caus)es?|(?:represent|contain|form|extend|consist)s)\b/;
const SUBORDINATE = /\b(?:that|which|when|if|where|while|whether|until|so|as|whose)\b/;
const ABSOLUTE = /^(?:the|each|thereby|such that|so that|so as|to|with|or a|and a)\b/i;

function hasMainVerb(text: string): boolean {
  const verb = text.search(FINITE_VERB);
  return verb > 0 && !SUBORDINATE.test(text.slice(0, verb));
}

function appendTo(statement: Statement, more: string): void {
  if (statement.list.length > 0) statement.list.push(`${statement.list.pop()}, ${more}`);
  else statement.text += `, ${more}`;
}

/** `elements` are those of `claim` that may be used. */
export function statementsOf(text: string, claim: Claim, elements: readonly Span[]): Statement[] {
  const keepLabels = LABEL_IN_USE.test(text.slice(elements[0]?.start ?? 0, elements.at(-1)?.end ?? 0));
  const unlabel = (words: string): string => (keepLabels ? words : words.replace(LABEL, ""));
  const statements: Statement[] = [];
  let listOpen = false;

  for (const [index, element] of elements.entries()) {
    const gap = text.slice(elements[index - 1]?.end ?? element.start, element.start);
    const conjunction = /and\/or|and|or/.exec(gap)?.[0];
    const written = unlabel(text.slice(element.start, element.end).replace(/\s+/g, " "));
    const wherein = WHEREIN.test(written) || (index === 0 && claim.transition?.kind === "wherein");
    const [head = "", ...rest] = plainWords(unlabel(written.replace(WHEREIN, ""))).split(/(?<!\bNOs?): /i);
    const inner = rest.map(unlabel).join(" ");
    const whole = `${head} ${inner}`.trim();
    if (whole === "") continue;
    const last = statements.at(-1);
    const bare = head.replace(LABEL, "");

    if (last && listOpen) {
      if (wherein) appendTo(last, `where ${whole}`);
      else last.list.push(whole);
      if (conjunction && !wherein && inner === "") [last.conjunction, listOpen] = [conjunction, false];
      continue;
    }
    const isPart = OPENS_PART.test(bare) && !(claim.transition?.kind === "wherein" && last?.kind === "clause");
    const isClause = wherein || (last !== undefined && hasMainVerb(bare) && (!isPart || last.kind === "clause"));
    const trails = ABSOLUTE.test(bare) || conjunction === "or" || claim.transition?.kind === "wherein";
    if (last && !isClause && trails) appendTo(last, conjunction ? `${conjunction} ${whole}` : whole);
    else {
      statements.push({
        kind: isClause ? "clause" : "part",
        text: head,
        list: inner ? [inner] : [],
        conjunction: "and",
      });
      listOpen = inner !== "" && !/, (?:and|or) |; /.test(inner.slice(-60)) && text[element.end] === ";";
    }
  }
  return statements;
}
