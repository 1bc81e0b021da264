import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { SAMPLE_DRAFT } from "../../demo/sample-draft.js";
import { describeFound } from "../../review/report/blocks.js";
import { reviewToHtml } from "../../review/report/html.js";
import type { Review } from "../../review/review-draft.js";
import { readMarkdown } from "../../sources/drafts/read-markdown.js";
import { pathOf, queryString } from "../address.js";
import { call, type Results, save, useAction } from "../api.js";
import { Choice, Field, FileField, Form } from "../parts/forms.js";
import { MarkedDraft } from "../parts/marked-draft.js";
import { ReviewPanels } from "../parts/review-panels.js";
import { Outcome } from "../parts/states.js";
import type { PageProps } from "./page.js";

interface Work {
  name: string;
  text: string;
  /** The form's fields. */
  assumptions: Record<string, string>;
  reviewed?: { text: string; review: Review };
  isEditing: boolean;
}

const BLANK: Work = { name: "your draft", text: "", assumptions: {}, isEditing: true };

/** The draft outlives a visit to another page, in memory alone. */
let kept = BLANK;

function Guide({ status: { applications, models, hasIndex } }: Pick<PageProps, "status">): JSX.Element | null {
  const isReady = hasIndex && models.some(({ task }) => task === "acceptance");
  if (isReady) return null;
  return (
    <section class="card" aria-label="First steps">
      <h2>First steps</h2>
      <ol class="steps">
        <li>
          <b>Check a draft.</b> That works now: paste one, or <a href="#/?sample">try the sample</a>.
        </li>
        <li>
          <b>Add applications from your field.</b>{" "}
          {applications > 0 ? "Done." : <a href="#/jobs">Import a file, or download a field.</a>}
        </li>
        <li>
          <b>Prepare reviews,</b> for odds, classes and similar filings.{" "}
          {applications > 0 && <a href="#/jobs">Train the models and build the index.</a>}
        </li>
      </ol>
    </section>
  );
}

async function draftOfApplication(id: string): Promise<Partial<Work>> {
  const { title, full_description, claims, abstract } = await call<Results["application"]>(
    pathOf(["applications", id]),
  );
  const sections = Object.entries({ TITLE: title, DESCRIPTION: full_description, CLAIMS: claims, ABSTRACT: abstract });
  return {
    name: "the application",
    text: sections.flatMap(([heading, text]) => (text ? [heading, text] : [])).join("\n\n"),
  };
}

export function ReviewPage({ query, status }: PageProps): JSX.Element {
  const [work, setWork] = useState(kept);
  const action = useAction();
  const { reviewed, assumptions } = work;
  function update(change: Partial<Work>): void {
    kept = { ...kept, ...change };
    setWork(kept);
  }
  /** A draft that is changed after a review is compared with what was reviewed. */
  const review = (read: () => Promise<Partial<Work>>): Promise<void> =>
    action.run(async () => {
      update(await read());
      const { name, text, reviewed: last } = kept;
      const against = last && last.text !== text ? last.text : undefined;
      update({
        reviewed: { text, review: await call("/drafts/review", { ...kept.assumptions, name, text, against }) },
        isEditing: false,
      });
    });
  const open = (file: File): Promise<void> =>
    review(async () => ({
      name: file.name,
      ...(await call<Results["readDraft"]>(`/drafts/text${queryString({ name: file.name })}`, file)),
    }));

  const [application, wantsSample] = [query.get("application"), query.has("sample")];
  useEffect(() => {
    if (!application && !wantsSample) return;
    const sample = { name: "the sample", text: readMarkdown(SAMPLE_DRAFT) };
    review(async () => ({ reviewed: undefined, ...(application ? await draftOfApplication(application) : sample) }));
    // Going back to this address must not replace a later edit.
    location.replace("#/");
  }, [application, wantsSample]);

  function onDrop(event: DragEvent): void {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    open(file);
  }

  return (
    <section aria-label="Review" onDrop={onDrop} onDragOver={(event) => event.preventDefault()}>
      <div class="row heading">
        <h1>{reviewed?.review.title ?? "Review a draft"}</h1>
        {reviewed && !work.isEditing && (
          <button type="button" class="primary" onClick={() => update({ isEditing: true })}>
            Edit
          </button>
        )}
        <FileField label={reviewed ? "Open a revision" : "Open a file"} accept=".docx,.pdf,.txt,.md" onFile={open} />
        {reviewed && (
          <>
            <button
              type="button"
              onClick={() => save("review.html", new Blob([reviewToHtml(reviewed.review)], { type: "text/html" }))}
            >
              Download the report
            </button>
            <button type="button" onClick={() => update({ ...BLANK, reviewed: undefined })}>
              New draft
            </button>
          </>
        )}
      </div>
      <p class="note">
        {reviewed
          ? describeFound(reviewed.review)
          : "Paste a draft or its claims, or drop a Word, PDF, Markdown or text file here. It is not stored, and goes to no other site."}
      </p>
      <Outcome of={action} doing="Reviewing" />
      {!reviewed && <Guide status={status} />}
      <div class={reviewed ? "columns" : undefined}>
        <div class="card draft">
          {work.isEditing || !reviewed ? (
            <Form
              submit={reviewed ? "Review again" : "Review"}
              isBusy={action.isBusy}
              onSubmit={(fields) => review(async () => ({ assumptions: fields }))}
            >
              <label class="whole">
                Draft
                {/* A browser's spelling service may send the text away. */}
                <textarea
                  rows={reviewed ? 24 : 15}
                  required
                  spellcheck={false}
                  autoComplete="off"
                  value={work.text}
                  onInput={({ currentTarget }) => update({ text: currentTarget.value })}
                />
              </label>
              <Field label="Subclass" name="subclass" hint="the likeliest" initial={assumptions.subclass} />
              <Field
                label="Assume an examiner"
                name="assumeExaminer"
                hint="id, or LAST, FIRST"
                initial={assumptions.assumeExaminer}
              />
              <Choice
                label="Entity"
                name="entity"
                none="unknown"
                options={["large", "small", "micro"]}
                initial={assumptions.entity}
              />
            </Form>
          ) : (
            <MarkedDraft review={reviewed.review} />
          )}
        </div>
        {reviewed && (
          <div>
            <ReviewPanels review={reviewed.review} />
          </div>
        )}
      </div>
    </section>
  );
}
