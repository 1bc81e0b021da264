// `node scripts/pin-release.js N` records what this build stores, prints and exports, in test/fixtures/releases/N.zip.
// test/release.test.ts holds every later build to it, so a zip is never changed once it is released. Needs the runtime.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { zipSync } from "fflate";
import { createProgram } from "../dist/cli/program.js";
import { packagePath } from "../dist/package.js";
import { describeApi } from "../dist/server/openapi.js";
import { serve } from "../dist/server/serve.js";
import { generateApplications } from "../dist/sources/generator/generate-applications.js";
import { askRoute, commandLineOf, inputsOfRoutes } from "../test/support/surface.js";

const NETWORK = "--epochs 1 --precision fp32 --device cpu";
const HEAD = "--embedding-width 4 --mlp-width 8";

const TRAINING = {
  ensemble: "acceptance --text abstract,claims",
  tfidf: "acceptance --model tfidf",
  bernoulli: "acceptance --model bernoulli-nb",
  multinomial: "subject --model multinomial-nb --multi-label",
  subject: "subject --text abstract",
  units: "art-unit --text title",
  cnn: "acceptance --model cnn --vocabulary-size 30 --epochs 1",
  sum: "acceptance --model embedding-logistic --vocabulary-size 30 --epochs 1",
  mlp: `acceptance --model metadata-mlp --epochs 1 ${HEAD}`,
  distilbert: `acceptance --model distilbert --backbone tiny-distilbert --meta examiner,year,examiner-rate ${HEAD} ${NETWORK}`,
  frozen: `subject --model roberta --backbone tiny-roberta --frozen ${NETWORK}`,
  longformer: `acceptance --model longformer --backbone tiny-longformer --max-tokens 48 ${NETWORK}`,
  language: `language --model distilbert --backbone tiny-distilbert-language --text title ${NETWORK}`,
  t5: `abstract --model t5 --backbone tiny-t5 --max-tokens 24 --beams 1 ${NETWORK}`,
};

/** Commands whose figures must stay the same. */
const EXACT = [
  ...[...Object.keys(TRAINING), "rules"].map((name) => `predict ${name} new.jsonl --device cpu`),
  "similar new-one.jsonl --method words",
  "similar new-one.jsonl --device cpu",
  "export --filed 2012",
];

/** Commands whose keys must stay, with their types. Those that write come last. */
const KEYED = [
  ...["list --limit 3", "list --count", "show 70000001", "stats", "audit", "models"],
  ...["evaluate ensemble --against tfidf", "evaluate subject", "evaluate language", "evaluate t5"],
  ...["explain ensemble 70000001", "explain tfidf", "explain subject 70000001", "explain rules 70000001"],
  ...["check draft.docx", "review draft.docx --use ensemble,subject,units --against draft.docx --entity small"],
  ...["clusters --clusters 2 --method words", "examiner --art-unit UNIT", "study rates", "setup --dry-run"],
  ...["import new.jsonl --no-index", "forget new.jsonl --no-index", "index --encoder none"],
  ...["train acceptance --name later --model bernoulli-nb", "models remove later", "export --out all.csv"],
];

const ROUTES = [
  ...[
    "/status",
    "/applications?limit=2",
    "/applications/70000001",
    "/trends",
    "/examiners?limit=2",
    "/art-units?limit=2",
  ],
  ...["/models?limit=1", "/models/tfidf/report", "/studies", "/studies/rates", "/jobs", "/no-such-route"],
];

const [number] = process.argv.slice(2);
const target = packagePath(`test/fixtures/releases/${number}.zip`);
if (!/^\d+$/.test(number ?? "") || existsSync(target))
  throw new Error("Give the number of a release that is not pinned yet.");

// A fixed folder, for a corpus remembers where its files were.
const folder = "/tmp/patentlab-release";
mkdirSync(folder);
process.chdir(folder);
const patentlab = (workspace, line) =>
  execFileSync(process.execPath, [packagePath("dist/cli/main.js"), "-w", workspace, "--json", ...line.split(" ")], {
    encoding: "utf8",
    stdio: "pipe",
  })
    .trim()
    .split("\n")
    .map((text) => JSON.parse(text));

function writeRecords(name, records) {
  writeFileSync(name, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}

/** The declarations that dist/index.d.ts leads to, by their paths within dist/. */
function declarations(path = "index.d.ts", found = new Map()) {
  if (found.has(path)) return found;
  found.set(path, readFileSync(packagePath(`dist/${path}`)));
  for (const [, next] of String(found.get(path)).matchAll(/"(\.[^"]*)\.js"/g))
    declarations(posix.join(posix.dirname(path), `${next}.d.ts`), found);
  return found;
}

try {
  const all = [...generateApplications({ count: 303, seed: 1, effects: { censoring: 0 } })].map(
    ({ application: { background, summary, full_description, ...rest } }) => rest,
  );
  writeRecords("records.jsonl", all.slice(0, 300));
  writeRecords("new.jsonl", all.slice(300));
  writeRecords("new-one.jsonl", all.slice(-1));
  cpSync(packagePath("test/fixtures/drafts/draft.docx"), "draft.docx");
  for (const [name] of Object.values(TRAINING)
    .join(" ")
    .matchAll(/tiny-\S+/g))
    cpSync(packagePath(`test/fixtures/${name}`), name, { recursive: true });
  patentlab("workspace", "import records.jsonl");
  for (const [name, line] of Object.entries(TRAINING)) patentlab("workspace", `train ${line} --name ${name}`);
  for (const line of ["models add abstract --name rules", "index --encoder language --device cpu", "study rates"])
    patentlab("workspace", line);

  cpSync("workspace", "copy", { recursive: true });
  const outputsOf = (lines) =>
    Object.fromEntries(
      lines
        .map((line) => line.replace("UNIT", all[0].examiner_art_unit))
        .map((line) => [line, patentlab("copy", line)]),
    );
  const server = await serve({ workspace: "copy", port: 0 });
  const replies = Object.fromEntries(
    await Promise.all(ROUTES.map(async (path) => [path, await askRoute(server, path)])),
  );
  await server[Symbol.asyncDispose]();
  const pinned = {
    exact: outputsOf(EXACT),
    keyed: outputsOf(KEYED),
    replies,
    commandLine: commandLineOf(createProgram()),
    routes: inputsOfRoutes(describeApi()),
  };

  const stored = readdirSync("workspace", { recursive: true }).map((path) => `workspace/${path}`);
  const files = [...stored, "new.jsonl", "new-one.jsonl", "draft.docx"].filter((path) => statSync(path).isFile());
  const entries = [
    ...files.map((path) => [path, readFileSync(join(folder, path))]),
    ...[...declarations()].map(([path, bytes]) => [`types/${path}`, bytes]),
    ["pinned.json", Buffer.from(JSON.stringify(pinned))],
  ];
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, zipSync(Object.fromEntries(entries), { level: 9 }));
} finally {
  rmSync(folder, { recursive: true });
}
