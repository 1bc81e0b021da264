// The abstract, claims and description, and the background and summary within the description. The USPTO's "summary
// of invention" block also holds the field and the background, so those are told apart by the drafter's headings.

import { attribute, children, type Element } from "./element.js";
import { type Landmark, oneLine, type Prose, proseOf } from "./prose.js";

export interface TextElements {
  abstracts: readonly Element[];
  claims: Element | undefined;
  description: Element | undefined;
}

export function textFields({ abstracts, claims, description }: TextElements): Record<string, string> {
  const prose = proseOf(description);
  return {
    abstract: abstracts
      .map((abstract) => proseOf(abstract).text.replace(ABSTRACT_HEADING, ""))
      .join("\n")
      .trim(),
    claims: children(claims, "claim").map(claimLine).filter(Boolean).join("\n"),
    ...backgroundAndSummary(prose),
    full_description: prose.text,
  };
}

const ABSTRACT_HEADING = /^abstract(?: of (?:the )?(?:disclosure|invention))?:?\n/i;

/** What some drafters put before a claim's number. */
const BEFORE_NUMBER = /^(?:\[c\d+\] ?|claims? (?=\d)|[a-z/ ]{0,40}claim[a-z ]{0,60}: ?(?=1 ?\.))/i;

function claimLine(claim: Element, index: number): string {
  const text = oneLine(claim).replace(BEFORE_NUMBER, "");
  if (text === "" || /^\d/.test(text)) return text.replace(/^(\d+\.)(?=[\p{L}(])/u, "$1 ");
  const label = attribute(claim, "num") ?? attribute(claim, "id") ?? "";
  return `${label.match(/\d+/g)?.map(Number).join("-") ?? index + 1}. ${text}`;
}

type Topic = "background" | "summary" | "both" | "other";

// These allow for the usual slips: BACKROUND, BACKBROUND, BACK GROUND, SUMARY, SUMMERY.
const BACKGROUND = /\bba[ck]{1,2} ?[a-z]?[ro]{1,3}u?n?d/i;
const SUMMARY = /\bsum{1,3}[ae]?ra?y\b/i;
const PRIOR_ART = /\b(?:prior|related|relevant|conventional|state of(?: the)?) (?:arts?|techn)/i;
const STATES_INVENTION =
  /^\W*(?:\w{1,3}[.)] ?)?(?:the |brief |short |general |proposed |technical )*(?:(?:disclosure|description|statements?|objects?|objectives?|presentation|overview)(?: and \w+)?(?: of (?:the |this )?(?:present )?(?:invention|disclosure)|\W*$)|solutions?(?: to (?:the )?problem|\W*$)|means (?:for|to) solv|invention\W*$)/i;
const FORMALITY =
  /cross.?reference|related (?:patent )?application|federally|government (?:rights|interest|support)|sequence listing|copyright/i;
const LATER_PART = /(?:description|explanation) of .{0,30}(?:drawing|figure)|detailed description|best mode/i;

/** What the text is about after a heading. A heading that says nothing of that is a subheading, and changes nothing. */
function topicAfter(heading: string, topic: Topic): Topic {
  const [background, summary] = [BACKGROUND.test(heading), SUMMARY.test(heading)];
  // Inside a summary, "Removing background noise" is a subheading.
  if (background && (topic !== "summary" || heading.search(BACKGROUND) < 8)) return summary ? "both" : "background";
  // "Summary of the prior art" is background, but "Advantages over the prior art" does not end a summary.
  if (PRIOR_ART.test(heading)) return topic === "other" ? "background" : topic;
  // A bare "Description" above everything else heads the whole specification.
  if (summary || (STATES_INVENTION.test(heading) && !/^description\W*$/i.test(heading))) return "summary";
  return FORMALITY.test(heading) || LATER_PART.test(heading) ? "other" : topic;
}

function backgroundAndSummary({ text, landmarks }: Prose): { background: string; summary: string } {
  let [background, summary] = ["", ""];
  const end = landmarks.find(endsFrontMatter)?.start ?? text.length;
  let topic: Topic = "other";
  let markedBackground = false;
  for (const [index, { type, name, start }] of landmarks.entries()) {
    if (start >= end) break;
    if (type === "heading") topic = topicAfter(name, topic);
    else if (name === "background-of-invention") [topic, markedBackground] = ["background", true];
    else if (markedBackground) topic = "summary";
    const passage = text.slice(start, landmarks[index + 1]?.start);
    if (topic === "background" || topic === "both") background += passage;
    if (topic === "summary" || topic === "both") summary += passage;
  }
  return { background: background.trimEnd(), summary: summary.trimEnd() };
}

function endsFrontMatter({ type, name }: Landmark): boolean {
  return type === "part"
    ? name === "detailed-description" || name === "brief-description-of-drawings"
    : /^detailed description/i.test(name);
}
