import type { JSX } from "preact";
import { formatCount, percent } from "../../format.js";
import { addressOf, pathOf, queryString } from "../address.js";
import { type Results, useApi } from "../api.js";
import { Field, Form } from "../parts/forms.js";
import { Empty, Loaded } from "../parts/states.js";
import { StudyView } from "../parts/study.js";
import { Interval, Pager, Table, Tabs } from "../parts/table.js";
import type { PageProps } from "./page.js";

function Directory({ kind, query }: { kind: string; query: URLSearchParams }): JSX.Element {
  const [search, offset] = [query.get("search") ?? undefined, query.get("offset") ?? undefined];
  const found = useApi<Results["examiners"]>(`/${kind}${queryString({ query: search, offset })}`);
  const isPeople = kind === "examiners";
  const title = isPeople ? "Examiners" : "Art units";
  return (
    <>
      <h1>Examiners and art units</h1>
      <Tabs label="Kind" tabs={{ Examiners: "#/examiners", "Art units": "#/art-units" }} current={title} />
      <div class="card">
        <Form submit="Search" onSubmit={(fields) => location.assign(addressOf([kind], fields))}>
          <Field label={isPeople ? "Name or id" : "Number"} name="search" initial={search} isWide />
        </Form>
        <Loaded from={found}>
          {(page) =>
            page.items.length === 0 ? (
              <Empty>
                {search ? "Nothing matches." : "The corpus names none. HUPD's metadata file and PatEx both have them."}
              </Empty>
            ) : (
              <>
                <Table
                  label={title}
                  header={[
                    isPeople ? "Examiner" : "Art unit",
                    "Applications",
                    "Decided",
                    "Granted, of decided",
                    ...(isPeople ? ["Art unit"] : []),
                  ]}
                  numbers={[1, 2, 3]}
                  rows={page.items.map(({ id, name, artUnit, applications, decided, grantRate }) => [
                    <a key="name" href={addressOf([kind, id])}>
                      {name ?? id}
                    </a>,
                    formatCount(applications),
                    formatCount(decided),
                    <Interval key="rate" of={grantRate} format={percent} />,
                    ...(isPeople
                      ? [
                          artUnit && (
                            <a key="unit" href={addressOf(["art-units", artUnit])}>
                              {artUnit}
                            </a>
                          ),
                        ]
                      : []),
                  ])}
                />
                <Pager page={page} />
                <p class="note">
                  Rates have their 95% interval. They reflect the cases assigned as well as the examining.
                </p>
              </>
            )
          }
        </Loaded>
      </div>
    </>
  );
}

export function ExaminersPage({ parts: [kind, key], query }: PageProps): JSX.Element {
  if (!key) return <Directory kind={kind!} query={query} />;
  return (
    <>
      <StudyView path={pathOf([kind!, key])} heading={key} />
      <a href={addressOf(["corpus"], kind === "examiners" ? { examiner: key } : { artUnits: key })}>
        See the applications
      </a>
    </>
  );
}
