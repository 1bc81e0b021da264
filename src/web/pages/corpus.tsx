import type { JSX } from "preact";
import { addressOf, changed, type Query, queryString } from "../address.js";
import { type Results, request, save, useAction, useApi } from "../api.js";
import { Choice, Field, Form, listOf } from "../parts/forms.js";
import { Decision, Matches } from "../parts/matches.js";
import { Empty, Loaded, Outcome } from "../parts/states.js";
import { StudyView } from "../parts/study.js";
import { Pager, Table, Tabs } from "../parts/table.js";
import type { PageProps } from "./page.js";

const MATCHES = 50;

function cohortOf(query: URLSearchParams): Query {
  const [filed, examiner] = [query.get("filed"), query.get("examiner")];
  const lists = Object.fromEntries(["classes", "decisions", "artUnits"].map((key) => [key, listOf(query.get(key))]));
  return { ...lists, filed: filed ?? undefined, examiners: examiner ? [examiner] : undefined };
}

function Listing({ query }: { query: Query }): JSX.Element {
  return (
    <Loaded from={useApi<Results["applications"]>(`/applications${queryString(query)}`)}>
      {(page) =>
        page.items.length === 0 ? (
          <Empty>No application passes these filters.</Empty>
        ) : (
          <>
            <Table
              label="Applications"
              header={["Number", "Title", "Filed", "Class", "Art unit", "Outcome"]}
              rows={page.items.map((row) => [
                <a key="id" href={addressOf(["applications", row.id])}>
                  {row.id}
                </a>,
                row.title,
                <time key="filed">{row.filing_date ?? row.filing_year}</time>,
                (row.main_ipcr_label ?? row.main_cpc_label)?.slice(0, 4),
                row.examiner_art_unit,
                <Decision key="outcome" of={row.decision} />,
              ])}
            />
            <Pager page={page} />
          </>
        )
      }
    </Loaded>
  );
}

function Search({ body }: { body: object }): JSX.Element {
  return <Loaded from={useApi<Results["search"]>("/search", body)}>{(result) => <Matches result={result} />}</Loaded>;
}

function Export({ cohort }: { cohort: Query }): JSX.Element {
  const action = useAction();
  const download = ({ format }: Record<string, string>): Promise<void> =>
    action.run(async () =>
      save(`applications.${format}`, await (await request(`/export${queryString({ ...cohort, format })}`)).blob()),
    );
  return (
    <div class="card">
      <p class="note">Every application that passes the filters, with its text. The search words play no part.</p>
      <Form submit="Download" onSubmit={download} isBusy={action.isBusy}>
        <Choice label="Format" name="format" options={["csv", "jsonl", "parquet"]} />
      </Form>
      <Outcome of={action} doing="Exporting" />
    </div>
  );
}

export function CorpusPage({ query, status }: PageProps): JSX.Element {
  const [cohort, words, view] = [cohortOf(query), query.get("q"), query.get("view") ?? undefined];
  const tabs = {
    Applications: changed({ view: undefined }),
    Trends: changed({ view: "Trends" }),
    Export: changed({ view: "Export" }),
  };
  const field = (name: string): { name: string; initial: string | null } => ({ name, initial: query.get(name) });
  if (status.applications === 0)
    return (
      <>
        <h1>Corpus</h1>
        <Empty>
          The corpus is empty. <a href="#/jobs">Import a file, or download a field.</a>
        </Empty>
      </>
    );
  return (
    <>
      <h1>Corpus</h1>
      <div class="card">
        <Form submit="Search" onSubmit={(fields) => location.assign(addressOf(["corpus"], { ...fields, view }))}>
          <Field label="Words" hint="what the invention is" isWide {...field("q")} />
          <Field label="Classes" hint="e.g. G06F17/30" {...field("classes")} />
          <Field label="Filed" hint="e.g. 2011..2016" {...field("filed")} />
          <Field label="Examiner" hint="id, or LAST, FIRST" {...field("examiner")} />
          <Field label="Art units" hint="e.g. 2161" {...field("artUnits")} />
          <Choice label="Outcome" none="any" options={["accepted", "rejected", "pending"]} {...field("decisions")} />
        </Form>
      </div>
      <Tabs label="Views of the cohort" tabs={tabs} current={view ?? "Applications"} />
      {view === "Trends" ? (
        <StudyView path={`/trends${queryString(cohort)}`} />
      ) : view === "Export" ? (
        <Export cohort={cohort} />
      ) : (
        <div class="card">
          {!words ? (
            <Listing query={{ ...cohort, offset: query.get("offset") ?? undefined }} />
          ) : status.hasIndex ? (
            <Search body={{ ...cohort, query: words, top: MATCHES }} />
          ) : (
            <Empty>
              Searching by words needs the index. <a href="#/jobs">Build it under Jobs.</a>
            </Empty>
          )}
        </div>
      )}
    </>
  );
}
