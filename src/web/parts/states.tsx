// What a view shows while it loads, when it fails, and when it has nothing.
import type { ComponentChildren, JSX } from "preact";
import type { Action, Loading } from "../api.js";

/** The library's messages put commands in backquotes. */
export function Message({ text }: { text: string }): JSX.Element {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return <p class="empty">{children}</p>;
}

export function Outcome({
  of: { isBusy, error },
  doing,
}: {
  of: Pick<Action, "isBusy" | "error">;
  doing: string;
}): JSX.Element {
  return (
    <>
      <p role="status" class={isBusy ? "busy" : "quiet"}>
        {isBusy && `${doing}…`}
      </p>
      {error && (
        <p role="alert" class="failure">
          <Message text={error.message} />
        </p>
      )}
    </>
  );
}

export function Loaded<Result>({
  from,
  children,
}: {
  from: Loading<Result>;
  children: (result: Result) => ComponentChildren;
}): JSX.Element {
  const { result, error, reload } = from;
  if (result !== undefined) return <>{children(result)}</>;
  return (
    <>
      <Outcome of={{ isBusy: !error, error }} doing="Loading" />
      {error && (
        <button type="button" onClick={reload}>
          Try again
        </button>
      )}
    </>
  );
}
