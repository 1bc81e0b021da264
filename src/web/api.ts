import { useEffect, useState } from "preact/hooks";

export type { Job } from "../server/jobs.js";
export type { Page } from "../server/routes.js";
export type { Results } from "../server/worker/operations.js";

class ApiError extends Error {
  readonly code: string;

  constructor({ code, message }: { code: string; message: string }) {
    super(message);
    this.code = code;
  }
}

export function rememberToken(token: string): void {
  sessionStorage.setItem("token", token);
}

/** A body that is a file is sent as it is, and any other as JSON. */
export async function request(
  path: string,
  body?: object,
  method: string = body ? "POST" : "GET",
  signal?: AbortSignal,
): Promise<Response> {
  const token = sessionStorage.getItem("token");
  const response = await fetch(`api/v1${path}`, {
    method,
    signal,
    headers: token ? { authorization: `Bearer ${encodeURIComponent(token)}` } : {},
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw new ApiError({ code: "network", message: "The server does not answer. Is `patentlab serve` still running?" });
  });
  if (response.ok) return response;
  throw new ApiError((await response.json()).error);
}

export async function call<Result>(...args: Parameters<typeof request>): Promise<Result> {
  return (await request(...args)).json();
}

export interface Loading<Result> {
  result?: Result;
  error?: ApiError;
  /** Asks again, and keeps the old result meanwhile. */
  reload: () => void;
}

export function useApi<Result>(path: string, body?: object): Loading<Result> {
  const key = JSON.stringify([path, body]);
  const [state, setState] = useState<{ key: string; result?: Result; error?: ApiError }>();
  const [round, setRound] = useState(0);
  useEffect(() => {
    const controller = new AbortController();
    call<Result>(path, body, undefined, controller.signal).then(
      (result) => setState({ key, result }),
      (error) => controller.signal.aborted || setState({ key, error }),
    );
    return () => controller.abort();
  }, [key, round]);
  return { ...(state?.key === key && state), reload: () => setRound((last) => last + 1) };
}

export interface Action {
  isBusy: boolean;
  error: ApiError | undefined;
  run: (work: () => Promise<unknown>) => Promise<void>;
}

/** The state of something that the user sets off. */
export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<ApiError>();
  async function run(work: () => Promise<unknown>): Promise<void> {
    setBusy(true);
    setError(undefined);
    await work().catch(setError);
    setBusy(false);
  }
  return { isBusy, error, run };
}

export function save(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
