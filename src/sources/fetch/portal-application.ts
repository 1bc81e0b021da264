// What the portal says of one application today, as rows of the tables that `import` reads.

import * as z from "zod";
import type { Service } from "../../download/service.js";
import { parseClassCode } from "../../patent/classes.js";
import { PORTAL_MARK } from "../source.js";
import { isContinuation } from "../xml/front-page.js";
import { parseReply, portalUrl } from "./portal.js";

const text = z.coerce.string().nullish();
const CONTINUING = ["CON", "CIP", "DIV"];

const fileWrapper = z.object({
  applicationMetaData: z.object({
    inventionTitle: text,
    filingDate: text,
    applicationStatusCode: text,
    applicationStatusDescriptionText: text,
    applicationStatusDate: text,
    patentNumber: text,
    grantDate: text,
    earliestPublicationNumber: text,
    earliestPublicationDate: text,
    examinerNameText: text,
    groupArtUnitNumber: text,
    class: text,
    subclass: text,
    cpcClassificationBag: z.array(z.string()).nullish(),
    entityStatusData: z.object({ businessEntityStatusCategory: text }).nullish(),
  }),
  parentContinuityBag: z.array(z.object({ claimParentageTypeCode: text, childApplicationNumberText: text })).nullish(),
  foreignPriorityBag: z.array(z.unknown()).nullish(),
  eventDataBag: z.array(z.object({ eventCode: text, eventDate: text })).nullish(),
  pgpubDocumentMetaData: z.object({ fileLocationURI: z.url().nullish() }).nullish(),
});

const applicationReply = z.object({ patentFileWrapperDataBag: z.array(fileWrapper) });

export interface PortalApplication {
  status: Record<string, unknown>;
  /** Its prosecution history, as lines of CSV with the application's number and an event's code. */
  transactions: string[];
  xmlUrl: string | undefined;
}

/** Undefined if the portal does not know the number, or the application is not public. */
export async function lookUpApplication(portal: Service, number: string): Promise<PortalApplication | undefined> {
  const url = `${portal.baseUrl}/patent/applications/${encodeURIComponent(number)}`;
  const reply = await portal.json(url, [404]);
  const wrapper =
    reply === undefined ? reply : parseReply(portal, url, applicationReply, reply).patentFileWrapperDataBag[0];
  if (!wrapper) return undefined;
  const data = wrapper.applicationMetaData;
  const parents = (wrapper.parentContinuityBag ?? []).filter((parent) =>
    CONTINUING.includes(parent.claimParentageTypeCode ?? ""),
  );
  const xmlUrl = wrapper.pgpubDocumentMetaData?.fileLocationURI;
  return {
    status: {
      application_number: number,
      [PORTAL_MARK]: true,
      publication_number: data.earliestPublicationNumber,
      patent_number: data.patentNumber,
      title: data.inventionTitle,
      filing_date: data.filingDate,
      date_published: data.earliestPublicationDate,
      patent_issue_date: data.grantDate,
      appl_status_code: data.applicationStatusCode,
      appl_status_desc: data.applicationStatusDescriptionText,
      appl_status_date: data.applicationStatusDate,
      examiner_full_name: data.examinerNameText,
      examiner_art_unit: data.groupArtUnitNumber,
      entity_size: data.entityStatusData?.businessEntityStatusCategory,
      uspc_class: data.class,
      uspc_subclass: subclassInColumns(data.subclass),
      cpc_labels: data.cpcClassificationBag?.flatMap((code) => parseClassCode(code) ?? []),
      continuation: isContinuation(
        number,
        parents.map((parent) => parent.childApplicationNumberText ?? ""),
      ),
      foreign: (wrapper.foreignPriorityBag?.length ?? 0) > 0,
    },
    transactions: (wrapper.eventDataBag ?? []).map(
      ({ eventCode }) => `${number},${eventCode?.replace(/[^\w./=-]/g, "") ?? ""}\n`,
    ),
    xmlUrl: xmlUrl ? portalUrl(portal, xmlUrl) : undefined,
  };
}

/** `144` and `2.16` as PatEx writes them: `144000` and `002160`. */
function subclassInColumns(subclass: string | null | undefined): string | null | undefined {
  const match = /^(\d{1,3})(?:\.(\d{1,3}))?$/.exec(subclass ?? "");
  return match ? match[1]!.padStart(3, "0") + (match[2] ?? "").padEnd(3, "0") : subclass;
}
