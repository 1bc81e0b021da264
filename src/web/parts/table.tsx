import type { ComponentChildren, JSX } from "preact";
import { formatCount } from "../../format.js";
import type { Estimate } from "../../metrics/intervals.js";
import { changed } from "../address.js";
import type { Page } from "../api.js";

interface TableProps {
  label: string;
  header: readonly string[];
  rows: readonly (readonly ComponentChildren[])[];
  /** The places of the columns that hold numbers. */
  numbers?: readonly number[];
}

export function Table({ label, header, rows, numbers = [] }: TableProps): JSX.Element {
  const kind = (column: number): string | undefined => (numbers.includes(column) ? "number" : undefined);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table is scrolled by keyboard.
    <section class="scroll" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {header.map((title, column) => (
              <th key={column} scope="col" class={kind(column)}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column} class={kind(column)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export function Pager({ page: { items, total, offset, limit } }: { page: Page<unknown> }): JSX.Element {
  return (
    <nav class="row" aria-label="Pages">
      <small>
        {formatCount(offset + 1)} to {formatCount(offset + items.length)} of {formatCount(total)}
      </small>
      {offset > 0 && <a href={changed({ offset: Math.max(0, offset - limit) })}>Previous</a>}
      {offset + limit < total && <a href={changed({ offset: offset + limit })}>Next</a>}
    </nav>
  );
}

export function Interval({
  of,
  format,
}: {
  of: Estimate | null | undefined;
  format: (value: number) => string;
}): JSX.Element {
  if (!of) return <small>n/a</small>;
  return (
    <>
      {format(of.value)}{" "}
      <small>
        ({format(of.low)} to {format(of.high)})
      </small>
    </>
  );
}

export function Tabs({
  label,
  tabs,
  current,
}: {
  label: string;
  tabs: Record<string, string>;
  current: string;
}): JSX.Element {
  return (
    <nav class="tabs" aria-label={label}>
      {Object.entries(tabs).map(([name, href]) => (
        <a key={name} href={href} aria-current={name === current ? "page" : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}
