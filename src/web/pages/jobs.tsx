import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { SECTIONS } from "../../patent/application.js";
import { pathOf, type Query, queryString } from "../address.js";
import { call, type Job, type Page, type Results, useAction, useApi } from "../api.js";
import { Choice, Field, FileField, Form, listOf } from "../parts/forms.js";
import { isUnfinished, JobCard } from "../parts/job-card.js";
import { Empty, Loaded, Outcome } from "../parts/states.js";
import type { PageProps } from "./page.js";

const POLL_MS = 500;

interface FormProps extends Pick<PageProps, "status"> {
  start: (path: string, body: object) => Promise<void>;
}

const cohortOf = ({ classes, filed }: Record<string, string>): Query => ({ classes: listOf(classes), filed });

function CohortFields(): JSX.Element {
  return (
    <>
      <Field label="Classes" name="classes" hint="e.g. G06F" />
      <Field label="Filed" name="filed" hint="e.g. 2012..2014" />
    </>
  );
}

function Import({ start }: FormProps): JSX.Element {
  const action = useAction();
  return (
    <section class="card" aria-label="Import a file">
      <h2>Import a file</h2>
      <p class="note">
        A HUPD archive, USPTO XML, PatEx, or a table: CSV, Excel, Parquet, JSON Lines or a Lens export.
      </p>
      <div class="row">
        <FileField
          label="Choose a file"
          onFile={(file) => action.run(() => start(`import${queryString({ name: file.name })}`, file))}
        />
        <button type="button" onClick={() => action.run(() => start("index", {}))}>
          Update the search index
        </button>
      </div>
      <Outcome of={action} doing="Sending" />
    </section>
  );
}

function Setup({ start }: FormProps): JSX.Element {
  const action = useAction();
  const [offer, setOffer] = useState<{ summary: string; cohort: Query }>();
  async function plan(cohort: Query): Promise<void> {
    const { fetch, summary } = await call<Results["setupPlan"]>(`/setup/plan${queryString(cohort)}`);
    setOffer(fetch ? { summary, cohort } : undefined);
    if (!fetch) await start("setup", cohort);
  }
  async function accept(): Promise<void> {
    setOffer(undefined);
    await start("setup", { ...offer!.cohort, download: true });
  }
  return (
    <section class="card" aria-label="Prepare reviews">
      <h2>Prepare reviews</h2>
      <p class="note">
        Trains the default models and builds the index. Leave the fields empty to use the whole corpus, or name a class
        that it lacks to download that from HUPD.
      </p>
      <Form submit="Prepare" isBusy={action.isBusy} onSubmit={(fields) => action.run(() => plan(cohortOf(fields)))}>
        <CohortFields />
      </Form>
      {offer && (
        <p role="status">
          {offer.summary}{" "}
          <button type="button" onClick={() => action.run(accept)}>
            Download and prepare
          </button>
        </p>
      )}
      <Outcome of={action} doing="Working out the cost" />
    </section>
  );
}

function Train({ start, status: { trainable } }: FormProps): JSX.Element {
  const action = useAction();
  const train = ({ task, name, model, text, meta, epochs, force, ...cohort }: Record<string, string>): Promise<void> =>
    start("train", {
      task,
      name,
      model,
      text: listOf(text),
      meta: listOf(meta),
      epochs: epochs && Number(epochs),
      force: Boolean(force),
      ...cohortOf(cohort),
    });
  return (
    <section class="card" aria-label="Train a model">
      <h2>Train a model</h2>
      <Form submit="Train" isBusy={action.isBusy} onSubmit={(fields) => action.run(() => train(fields))}>
        <Field label="Name" name="name" required />
        <Choice label="Task" name="task" options={trainable.tasks} />
        <Choice label="Model" name="model" none="the default" options={trainable.models} />
        <Choice label="Text" name="text" none="the default" options={SECTIONS} />
        <Field label="Metadata" name="meta" hint="e.g. examiner, year" />
        <Field label="Epochs" name="epochs" type="number" />
        <CohortFields />
        <label class="check">
          <input type="checkbox" name="force" /> Replace a model of this name
        </label>
      </Form>
      <Outcome of={action} doing="Starting" />
    </section>
  );
}

export function JobsPage({ status, refresh }: PageProps): JSX.Element {
  const jobs = useApi<Page<Job>>("/jobs");
  const cancelling = useAction();
  const unfinished = jobs.result?.items.filter(isUnfinished).length ?? 0;
  useEffect(() => {
    const timer = unfinished > 0 ? setTimeout(jobs.reload, POLL_MS) : undefined;
    return () => clearTimeout(timer);
  }, [jobs.result]);
  useEffect(refresh, [unfinished]);

  async function start(path: string, body: object): Promise<void> {
    await call(`/jobs/${path}`, body);
    jobs.reload();
  }
  const cancel = ({ id }: Job): Promise<void> => cancelling.run(() => call(pathOf(["jobs", id]), undefined, "DELETE"));
  return (
    <>
      <h1>Jobs</h1>
      <div class="columns">
        <div>
          <Import {...{ start, status }} />
          <Setup {...{ start, status }} />
          <Train {...{ start, status }} />
        </div>
        <section class="card" aria-label="Progress">
          <h2>Progress</h2>
          <Outcome of={cancelling} doing="Cancelling" />
          <Loaded from={jobs}>
            {({ items }) =>
              items.length === 0 ? (
                <Empty>
                  Nothing has run since the server started. Jobs run one at a time, and go on if you leave this page.
                </Empty>
              ) : (
                <ul class="items">
                  {items.map((job) => (
                    <JobCard key={job.id} job={job} onCancel={() => cancel(job)} />
                  ))}
                </ul>
              )
            }
          </Loaded>
        </section>
      </div>
    </>
  );
}
