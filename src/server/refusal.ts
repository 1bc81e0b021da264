// The API's one shape of error.
import { type ErrorCode, PatentlabError } from "../errors.js";

export const STATUS_OF = {
  usage: 400,
  unauthorized: 401,
  forbidden: 403,
  "not-found": 404,
  locked: 409,
  cancelled: 409,
  "length-required": 411,
  "too-large": 413,
  input: 422,
  busy: 429,
  internal: 500,
  storage: 500,
  network: 502,
  runtime: 503,
  ranks: 503,
} as const satisfies Record<ErrorCode | (string & {}), number>;

export interface Failure {
  code: keyof typeof STATUS_OF;
  message: string;
}

export class Refusal extends Error {
  readonly code: Failure["code"];

  constructor(code: Failure["code"], message: string) {
    super(message);
    this.code = code;
  }
}

/** An unforeseen error is named by its kind alone, since its message may quote a draft. */
export function failureOf(error: unknown): Failure {
  if (error instanceof Refusal || error instanceof PatentlabError) return { code: error.code, message: error.message };
  const kind = error instanceof Error ? error.name : "error";
  return { code: "internal", message: `An unexpected ${kind}. The same command with --debug says more.` };
}
