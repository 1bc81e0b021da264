import { type JSX, render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { plural } from "../format.js";
import { GENERATED_NOTICE } from "../patent/application.js";
import { addressOf, currentAddress } from "./address.js";
import { type Results, rememberToken, useApi } from "./api.js";
import { ApplicationPage } from "./pages/application.js";
import { CorpusPage } from "./pages/corpus.js";
import { ExaminersPage } from "./pages/examiners.js";
import { JobsPage } from "./pages/jobs.js";
import { ModelsPage } from "./pages/models.js";
import type { PageProps } from "./pages/page.js";
import { ReviewPage } from "./pages/review.js";
import { StudiesPage } from "./pages/studies.js";
import { Field, Form } from "./parts/forms.js";
import { Empty, Loaded } from "./parts/states.js";

const PAGES: Readonly<Record<string, [tab: string, page: (props: PageProps) => JSX.Element]>> = {
  "": ["Review", ReviewPage],
  corpus: ["Corpus", CorpusPage],
  examiners: ["Examiners", ExaminersPage],
  models: ["Models", ModelsPage],
  studies: ["Studies", StudiesPage],
  jobs: ["Jobs", JobsPage],
  applications: ["Corpus", ApplicationPage],
  "art-units": ["Examiners", ExaminersPage],
};
const TABS = Object.keys(PAGES).slice(0, 6);

function NotFound(): JSX.Element {
  return (
    <>
      <h1>No such page</h1>
      <Empty>
        Check the address, or <a href="#/">review a draft</a>.
      </Empty>
    </>
  );
}

function App(): JSX.Element {
  const [address, setAddress] = useState(currentAddress);
  const status = useApi<Results["status"]>("/status");
  const main = useRef<HTMLElement>(null);
  const [first = ""] = address.parts;
  const [tab, Page] = Object.hasOwn(PAGES, first) ? PAGES[first]! : ["Not found", NotFound];
  const path = address.parts.join("/");

  useEffect(() => addEventListener("hashchange", () => setAddress(currentAddress())), []);
  useEffect(() => {
    document.title = `${address.parts[1] ?? tab} · patentlab`;
    if (!status.result) return;
    status.reload();
    scrollTo(0, 0);
    main.current!.focus({ preventScroll: true });
  }, [path]);

  function signIn({ token }: Record<string, string>): void {
    rememberToken(token!);
    status.reload();
  }

  return (
    <>
      <header>
        <button type="button" class="skip" onClick={() => main.current!.focus()}>
          Skip to the content
        </button>
        <strong>patentlab</strong>
        <nav aria-label="Main">
          {TABS.map((name) => (
            <a key={name} href={addressOf([name])} aria-current={PAGES[name]![0] === tab ? "page" : undefined}>
              {PAGES[name]![0]}
            </a>
          ))}
        </nav>
        {status.result && (
          <small>
            {plural(status.result.applications, "application")} · {plural(status.result.models.length, "model")}
          </small>
        )}
      </header>
      <main ref={main} tabIndex={-1}>
        {Boolean(status.result?.generatedApplications) && <p class="alert">{GENERATED_NOTICE}</p>}
        {status.error?.code === "unauthorized" ? (
          <>
            <h1>This server needs its token</h1>
            <Form submit="Open" onSubmit={signIn}>
              <Field label="Token" name="token" type="password" required />
            </Form>
          </>
        ) : (
          <Loaded from={status}>
            {(result) => <Page key={path} {...address} status={result} refresh={status.reload} />}
          </Loaded>
        )}
      </main>
    </>
  );
}

render(<App />, document.body);
