export { type ErrorCode, PatentlabError } from "./errors.js";
export type { Application, Decision, Section } from "./patent/application.js";
export type {
  Claim,
  ClaimCategory,
  ClaimReference,
  ClaimStatus,
  ClaimTransition,
  Span,
} from "./patent/claims/claim.js";
export { parseClaims } from "./patent/claims/parse-claims.js";
export type { Monitor, ProgressEvent } from "./progress.js";
export { checkRuntime, type RuntimeReport } from "./runtime/doctor.js";
export { type InstallRuntimeOptions, installRuntime } from "./runtime/install.js";
