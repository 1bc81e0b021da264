// Spark opens the corpus's files as they are, and must answer a query over metadata and text as `patentlab sql` does.
import { isDeepStrictEqual } from "node:util";
import { importFiles, queryCorpus } from "../../dist/index.js";
import { dataPath, python, report, withFolder } from "../harness.js";

const QUERY = `
  SELECT decision, CAST(count(*) AS INT) AS applications, CAST(max(filing_date) AS STRING) AS latest,
    CAST(sum(length(abstract) + coalesce(length(claims), 0)) AS INT) AS characters, max(md5(claims)) AS digest
  FROM applications GROUP BY decision ORDER BY decision NULLS LAST`;

export default () =>
  withFolder(async (workspace) => {
    await importFiles({
      workspace,
      paths: ["energy.jsonl", "full-text.jsonl.gz", "examiners.csv"].map((name) => dataPath(name)),
    });
    const own = [];
    for await (const row of queryCorpus({ workspace, sql: QUERY })) own.push({ ...row });
    const { version, rows } = await python("spark_corpus", workspace, QUERY);
    const isSame = isDeepStrictEqual(rows, own);
    const count = rows.reduce((sum, { applications }) => sum + applications, 0);
    const figure = isSame ? `the same answer over ${count} applications` : JSON.stringify({ rows, own });
    report(`Spark ${version}`, figure, "as `patentlab sql`", isSame);
  });
