import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { DrawnStudy } from "../../server/worker/operations.js";
import { introductionOf, layOut } from "../../studies/output/layout.js";
import type { Table as StudyTable } from "../../studies/study.js";
import { useApi } from "../api.js";
import { Landscape } from "./landscape.js";
import { Loaded, Message } from "./states.js";
import { Table } from "./table.js";

const ROWS_SHOWN = 30;

function Figures({ table }: { table: StudyTable }): JSX.Element {
  const [isWhole, setWhole] = useState(table.rows.length <= ROWS_SHOWN);
  const { title, header, rows, notes } = layOut(table);
  const numbers = table.columns.flatMap(({ format }, place) => (format ? place : []));
  return (
    <div class="card">
      <h2>{title}</h2>
      {rows.length > 0 && (
        <Table label={title} header={header} rows={isWhole ? rows : rows.slice(0, ROWS_SHOWN)} numbers={numbers} />
      )}
      {!isWhole && (
        <button type="button" onClick={() => setWhole(true)}>
          Show all {rows.length} rows
        </button>
      )}
      {notes.map((note) => (
        <p key={note} class="note">
          <Message text={note} />
        </p>
      ))}
    </div>
  );
}

function Report({ study }: { study: DrawnStudy }): JSX.Element {
  const maps = study.charts.flatMap((chart) => (chart.kind === "scatter" && chart.points[0]?.id ? chart : []));
  return (
    <>
      <p class="note">{introductionOf({ ...study, generated: false }).join(" ")}</p>
      {maps.length > 0 && <Landscape maps={maps} />}
      <div class="charts">
        {study.charts
          .filter((chart) => !maps.some(({ id }) => id === chart.id))
          .map(({ id, title, svg }) => (
            <img key={id} class="card" alt={`Chart: ${title}`} src={`data:image/svg+xml,${encodeURIComponent(svg)}`} />
          ))}
      </div>
      {study.tables.map((table) => (
        <Figures key={table.id} table={table} />
      ))}
    </>
  );
}

/** Any route that answers with tables and charts. With `heading`, it is a page, which has that heading until it has a title. */
export function StudyView({ path, heading }: { path: string; heading?: string }): JSX.Element {
  const study = useApi<DrawnStudy>(path);
  return (
    <>
      {heading && <h1>{study.result?.title ?? heading}</h1>}
      <Loaded from={study}>{(result) => <Report study={result} />}</Loaded>
    </>
  );
}
