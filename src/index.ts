export { type ErrorCode, PatentlabError } from "./errors.js";
export type { Application, Decision, Section } from "./patent/application.js";
export type { Monitor, ProgressEvent } from "./progress.js";
