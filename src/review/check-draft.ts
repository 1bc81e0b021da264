import { existsSync } from "node:fs";
import * as z from "zod";
import { PatentlabError } from "../errors.js";
import { findFaults } from "../patent/check/check.js";
import { type CheckedSection, type Finding, RULES, type Rule } from "../patent/check/finding.js";
import type { Claim } from "../patent/claims/claim.js";
import { parseClaims } from "../patent/claims/parse-claims.js";
import { type Draft, draftOf } from "../patent/draft.js";
import type { Monitor } from "../progress.js";
import { draftOfText, isDocument, readDocument } from "../sources/drafts/read-draft.js";
import { validateOptions } from "../validate.js";
import type { WorkspaceOptions } from "../workspace/paths.js";

/** The path of a document or of a record, the number of an application in the corpus, or pasted text. */
export type DraftSource = string | { text: string; name?: string };

export interface CheckOptions extends WorkspaceOptions, Monitor {
  draft: DraftSource;
  /** Rules to switch off. */
  disable?: Rule[];
}

export interface CheckedClaim
  extends Pick<Claim, "number" | "canceled" | "independent" | "dependsOn" | "category" | "span"> {
  /** What is claimed: `method`. */
  subject: string | null;
  words: number;
}

export interface CheckResult extends Pick<Draft, "id" | "found"> {
  /** A range of cancelled claims is listed claim by claim. */
  claims: CheckedClaim[];
  /** In the order of the text. */
  findings: Finding[];
  /** The sections as they were read. Every span is a stretch of one of these. */
  texts: Record<CheckedSection, string>;
}

const optionsSchema = z.object({ disable: z.array(z.enum(Object.keys(RULES) as Rule[])).default([]) });

export async function loadDraft(source: DraftSource, options: WorkspaceOptions & Monitor): Promise<Draft> {
  if (typeof source !== "string") return draftOfText(source.name ?? "The text", source.text);
  if (await isDocument(source)) return readDocument(source, options);
  if (!existsSync(source) && /\.[a-z]{2,8}$/i.test(source))
    throw new PatentlabError("not-found", `${source}: no such file. Check the path.`);
  const { findApplication } = await import("../tasks/dataset/find-application.js");
  const { id, application } = await findApplication({ ...options, application: source });
  return draftOf(id, application);
}

export function checkLoaded({ id, application, found }: Draft, options: Pick<CheckOptions, "disable">): CheckResult {
  const { disable } = validateOptions(optionsSchema, options);
  const texts = {
    claims: application.claims ?? "",
    abstract: application.abstract ?? "",
    description: application.full_description ?? "",
  };
  const claims = parseClaims(texts.claims);
  if (claims.length === 0) {
    const has = found.length > 0 ? ` It has only: ${found.map(({ section }) => section).join(", ")}.` : "";
    throw new PatentlabError(
      "input",
      `${id}: no claims were found.${has} Number the claims, and put them under a heading such as "CLAIMS".`,
    );
  }
  return {
    id,
    found,
    claims: claims.flatMap(
      ({ number, lastNumber, canceled, independent, dependsOn, category, span, subject, body }) => {
        const words = canceled ? 0 : (texts.claims.slice(body.start, body.end).match(/\S+/g)?.length ?? 0);
        const own = {
          canceled,
          independent,
          dependsOn,
          category,
          subject: subject && texts.claims.slice(subject.start, subject.end),
          words,
          span,
        };
        return Array.from({ length: lastNumber - number + 1 }, (_, index) => ({ number: number + index, ...own }));
      },
    ),
    findings: findFaults(claims, texts).filter(({ rule }) => !disable.includes(rule)),
    texts,
  };
}

/**
 * Finds formal faults in a draft's claims, abstract and description. It needs no corpus and no model.
 *
 * @example
 * const { findings } = await checkDraft({ draft: "pump.docx", disable: ["claim-fees"] });
 */
export async function checkDraft(options: CheckOptions): Promise<CheckResult> {
  return checkLoaded(await loadDraft(options.draft, options), options);
}
