import type { JSX } from "preact";
import { SECTION_FIELDS } from "../../patent/application.js";
import { addressOf, pathOf } from "../address.js";
import { type Results, useApi } from "../api.js";
import { Decision, Matches } from "../parts/matches.js";
import { Empty, Loaded } from "../parts/states.js";
import type { PageProps } from "./page.js";

function Facts({ application: own }: { application: Results["application"] }): JSX.Element {
  const link = (page: string, key: string | null | undefined, text?: string): JSX.Element | null =>
    key ? <a href={addressOf([page, key])}>{text || key}</a> : null;
  const facts = {
    Outcome: <Decision of={own.decision} />,
    Application: own.application_number,
    Publication: own.publication_number,
    Patent: own.patent_number,
    Filed: own.filing_date ?? own.filing_year,
    IPC: own.main_ipcr_label,
    CPC: own.main_cpc_label,
    Examiner: link(
      "examiners",
      own.examiner,
      [own.examiner_name_last, own.examiner_name_first].filter(Boolean).join(", "),
    ),
    "Art unit": link("art-units", own.examiner_art_unit),
    Entity: own.entity_size?.toLowerCase(),
    Status: own.appl_status_desc,
  };
  return (
    <dl class="card">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Texts({ application }: { application: Results["application"] }): JSX.Element {
  const sections = Object.entries(SECTION_FIELDS).filter(
    ([section, field]) => section !== "title" && application[field],
  );
  return (
    <div class="card">
      {sections.length === 0 && <Empty>The corpus has no text of this application.</Empty>}
      {sections.map(([section, field], place) => (
        <details key={section} open={place < 2}>
          <summary>{section}</summary>
          <div class="prose">{application[field]!.replace(/<SOH>.{0,200}?<EOH>/g, "").replaceAll("\n", "\n\n")}</div>
        </details>
      ))}
    </div>
  );
}

function Neighbours({ id }: { id: string }): JSX.Element {
  return (
    <Loaded from={useApi<Results["similar"]>(pathOf(["applications", id, "similar"]))}>
      {(result) => <Matches result={result} />}
    </Loaded>
  );
}

export function ApplicationPage({ parts: [, id = "none"], status }: PageProps): JSX.Element {
  const loading = useApi<Results["application"]>(pathOf(["applications", id]));
  return (
    <>
      <div class="row heading">
        <h1>{loading.result?.title ?? `Application ${id}`}</h1>
        {loading.result?.claims && (
          <a class="button" href={addressOf([], { application: id })}>
            Review as a draft
          </a>
        )}
      </div>
      <Loaded from={loading}>
        {(application) => (
          <>
            <Facts application={application} />
            <div class="columns">
              <Texts application={application} />
              <section class="card" aria-label="Similar applications">
                <h2>Similar applications</h2>
                {status.hasIndex ? (
                  <Neighbours id={id} />
                ) : (
                  <Empty>
                    There is no index yet. <a href="#/jobs">Build it under Jobs.</a>
                  </Empty>
                )}
              </section>
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}
