import type { JSX } from "preact";
import { formatBytes, formatCount, plural } from "../../format.js";
import { addressOf } from "../address.js";
import type { Job, Results } from "../api.js";
import { Message } from "./states.js";

const TITLES: Readonly<Record<string, string>> = {
  import: "Import",
  setup: "Prepare reviews",
  train: "Train",
  index: "Update the index",
};

export const isUnfinished = ({ state }: Job): boolean => state === "waiting" || state === "running";

function Result({ job: { kind, name, result } }: { job: Job }): JSX.Element {
  if (kind === "train") return <a href={addressOf(["models", name!])}>See its scores.</a>;
  if (kind === "setup") return <a href="#/">Review a draft.</a>;
  const { applications, added } = result as Results["import"];
  return (
    <>
      {kind === "import" && `Added ${plural(Math.max(0, added), "application")}. `}The{" "}
      {kind === "import" ? "corpus" : "index"} has {plural(applications, "application")}.
    </>
  );
}

function Progress({ of }: { of: Job["progress"] }): JSX.Element {
  const amount = of?.unit === "bytes" ? formatBytes : formatCount;
  const counted =
    of &&
    `${of.step}: ${amount(of.done)}${of.total ? ` of ${amount(of.total)}` : ""}${of.unit === "bytes" ? "" : ` ${of.unit}`}`;
  return (
    <div>
      <small>{[counted ?? "Starting", of?.detail].filter(Boolean).join(" · ")}</small>
      {of?.total ? (
        <progress aria-label="Progress" key="counted" value={of.done} max={of.total} />
      ) : (
        <progress aria-label="Progress" />
      )}
    </div>
  );
}

export function JobCard({ job, onCancel }: { job: Job; onCancel: () => void }): JSX.Element {
  const { kind, name, state, progress, messages, error } = job;
  return (
    <li>
      <div class="row heading">
        <b>{`${TITLES[kind]} ${name ?? ""}`}</b>
        <span role="status" class={`badge ${state}`}>
          {state}
        </span>
        {isUnfinished(job) && (
          <button type="button" onClick={onCancel}>
            Cancel
          </button>
        )}
      </div>
      {state === "running" && <Progress of={progress} />}
      {messages.map((text, place) => (
        <p key={place} class="note">
          <Message text={text} />
        </p>
      ))}
      {state === "done" && <Result job={job} />}
      {state === "failed" && (
        <p class="failure">
          <Message text={error!.message} />
        </p>
      )}
    </li>
  );
}
