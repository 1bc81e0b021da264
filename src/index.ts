export { type AuditReport, auditCorpus } from "./corpus/audit-corpus.js";
export type { Cohort, CohortOptions } from "./corpus/cohort.js";
export type { CohortRow } from "./corpus/corpus.js";
export { type CorpusStats, corpusStats } from "./corpus/corpus-stats.js";
export { type ExportOptions, type ExportReport, exportCorpus } from "./corpus/export-corpus.js";
export type { FetchedFile, FetchOptions, FetchReport } from "./corpus/fetch-files.js";
export { type FetchHupdOptions, fetchHupd } from "./corpus/fetch-hupd.js";
export { type FetchPatexOptions, fetchPatex } from "./corpus/fetch-patex.js";
export { type FetchUsptoOptions, type FetchUsptoReport, fetchUspto } from "./corpus/fetch-uspto.js";
export { type ForgetOptions, type ForgetReport, forgetFiles } from "./corpus/forget-files.js";
export { type ImportOptions, type ImportReport, importFiles } from "./corpus/import-files.js";
export { countApplications, getApplication, listApplications } from "./corpus/list-applications.js";
export { type QueryOptions, queryCorpus } from "./corpus/query-corpus.js";
export { type DemoOptions, type DemoResult, demo } from "./demo/demo.js";
export { type ErrorCode, PatentlabError } from "./errors.js";
export type { MetaField } from "./features/inputs.js";
export type { Estimate } from "./metrics/intervals.js";
export type { Application, Decision, Section } from "./patent/application.js";
export type { Finding, Rule } from "./patent/check/finding.js";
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
export { type CheckOptions, type CheckResult, checkDraft } from "./review/check-draft.js";
export { reviewToHtml } from "./review/report/html.js";
export { type Review, type ReviewOptions, reviewDraft } from "./review/review-draft.js";
export { type SetupOptions, type SetupReport, setup } from "./review/setup.js";
export { checkRuntime, type RuntimeReport } from "./runtime/doctor.js";
export { type InstallRuntimeOptions, installRuntime } from "./runtime/install.js";
export { type RanksOptions, withRanks } from "./runtime/ranks.js";
export type { Match } from "./search/search-index.js";
export { type ServeOptions, type Server, serve } from "./server/serve.js";
export { type AblationOptions, studyAblation } from "./studies/ablation.js";
export { type DisparityOptions, studyDisparity } from "./studies/disparity/disparity.js";
export { type DriftOptions, studyDrift } from "./studies/drift.js";
export { examinerProfile, type ProfileOptions } from "./studies/examiner-profile.js";
export { type LandscapeOptions, studyLandscape } from "./studies/landscape/landscape.js";
export { writeStudy } from "./studies/output/write-study.js";
export { type RatesOptions, studyRates } from "./studies/rates.js";
export { type ReproduceOptions, reproduce } from "./studies/reproduce/reproduce.js";
export type { Study } from "./studies/study.js";
export { studyTransfer, type TransferOptions } from "./studies/transfer.js";
export { type AddModelOptions, addModel } from "./tasks/add-model.js";
export { type EvaluateOptions, type Evaluation, evaluate } from "./tasks/evaluate.js";
export { type ExplainedPrediction, type ExplainOptions, explain } from "./tasks/explain.js";
export { describeModel, listModels, removeModel } from "./tasks/manage-models.js";
export { type Prediction, type PredictOptions, predict } from "./tasks/predict.js";
export type { TaskName } from "./tasks/registry.js";
export type { ModelInfo } from "./tasks/saved/manifest.js";
export { buildIndex, type IndexOptions, type IndexReport } from "./tasks/similar/build-index.js";
export { type Clustering, type ClusterOptions, clusterCohort } from "./tasks/similar/clusters.js";
export {
  findSimilar,
  openSearcher,
  type Searcher,
  type SimilarQuery,
  type SimilarResult,
} from "./tasks/similar/searcher.js";
export type { ClassWords } from "./tasks/task.js";
export { type TopWordsOptions, topWords } from "./tasks/top-words.js";
export { train } from "./tasks/train.js";
export type { Recipe, TrainOptions } from "./tasks/train-options.js";
