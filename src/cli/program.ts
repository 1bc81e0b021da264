import { Command } from "commander";
import { VERSION } from "../package.js";
import { addAuditCommand } from "./commands/audit.js";
import { addCheckCommand } from "./commands/check.js";
import { addClustersCommand } from "./commands/clusters.js";
import { addDemoCommand } from "./commands/demo.js";
import { addEvaluateCommand } from "./commands/evaluate.js";
import { addExaminerCommand } from "./commands/examiner.js";
import { addExplainCommand } from "./commands/explain.js";
import { addExportCommand } from "./commands/export.js";
import { addFetchCommand } from "./commands/fetch.js";
import { addForgetCommand } from "./commands/forget.js";
import { addImportCommand } from "./commands/import.js";
import { addIndexCommand } from "./commands/index.js";
import { addListCommand } from "./commands/list.js";
import { addModelsCommand } from "./commands/models.js";
import { addPredictCommand } from "./commands/predict.js";
import { addReproduceCommand } from "./commands/reproduce.js";
import { addReviewCommand } from "./commands/review.js";
import { addRuntimeCommand } from "./commands/runtime.js";
import { addServeCommand } from "./commands/serve.js";
import { addSetupCommand } from "./commands/setup.js";
import { addShowCommand } from "./commands/show.js";
import { addSimilarCommand } from "./commands/similar.js";
import { addSqlCommand } from "./commands/sql.js";
import { addStatsCommand } from "./commands/stats.js";
import { addStudyCommand } from "./commands/study.js";
import { addTrainCommand } from "./commands/train.js";

// Commands import the library inside their actions, so that each starts with only the code it needs.
const COMMANDS: readonly ((program: Command) => void)[] = [
  addDemoCommand,
  addSetupCommand,
  addCheckCommand,
  addReviewCommand,
  addServeCommand,
  addFetchCommand,
  addImportCommand,
  addForgetCommand,
  addListCommand,
  addShowCommand,
  addStatsCommand,
  addAuditCommand,
  addSqlCommand,
  addExportCommand,
  addTrainCommand,
  addEvaluateCommand,
  addPredictCommand,
  addExplainCommand,
  addModelsCommand,
  addIndexCommand,
  addSimilarCommand,
  addClustersCommand,
  addExaminerCommand,
  addStudyCommand,
  addReproduceCommand,
  addRuntimeCommand,
];

export function createProgram(): Command {
  const program = new Command("patentlab")
    .description("Build a corpus of US patent applications and predict whether one will be granted.")
    .version(VERSION)
    .option("-w, --workspace <dir>", "the workspace (default: $PATENTLAB_WORKSPACE, else ~/.patentlab)")
    .option("--json", "print the result as JSON")
    .option("--debug", "show a stack trace on failure")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => write(`${text.trim().replaceAll("\n", " ")}\n`) })
    .exitOverride();
  for (const add of COMMANDS) add(program);
  return program;
}
