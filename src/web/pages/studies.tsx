import type { JSX } from "preact";
import { addressOf, pathOf, queryString } from "../address.js";
import { type Results, useApi } from "../api.js";
import { Empty, Loaded } from "../parts/states.js";
import { StudyView } from "../parts/study.js";
import { Pager, Table } from "../parts/table.js";
import type { PageProps } from "./page.js";

function Saved({ offset }: { offset: string | undefined }): JSX.Element {
  return (
    <Loaded from={useApi<Results["studies"]>(`/studies${queryString({ offset })}`)}>
      {(page) =>
        page.items.length === 0 ? (
          <Empty>
            No study is saved yet. Run <code>patentlab study rates</code> or <code>patentlab study landscape</code>, and
            it appears here.
          </Empty>
        ) : (
          <div class="card">
            <Table
              label="Saved studies"
              header={["Study", "Cohort"]}
              rows={page.items.map(({ name, title, cohort }) => [
                <a key="title" href={addressOf(["studies", name])}>
                  {title}
                </a>,
                cohort,
              ])}
            />
            <Pager page={page} />
          </div>
        )
      }
    </Loaded>
  );
}

export function StudiesPage({ parts: [, name], query }: PageProps): JSX.Element {
  if (name) return <StudyView path={pathOf(["studies", name])} heading={name} />;
  return (
    <>
      <h1>Studies</h1>
      <Saved offset={query.get("offset") ?? undefined} />
    </>
  );
}
