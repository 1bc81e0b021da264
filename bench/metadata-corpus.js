// A corpus of HUPD's size without its text: 4.5 million made-up rows, for timing only.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { openDatabase, sqlString } from "../dist/duckdb.js";
import { gigabytes, keptFolder, node, report, SCALE } from "./harness.js";

const METADATA_ROWS = Math.round(4.5e6 * SCALE);

/**
 * Rows with the columns of HUPD's metadata file, in no order, numbered from 11000000 and filed from 2004 to 2018.
 * There are 12,000 examiners (`EXAMINER0, FIRST M` and up) who differ in their grant rates, in 800 art units from 1600.
 * An art unit has a usual subclass. A fifth of the rows are continuations, and what had not ended by 2020 is pending.
 */
async function writeMetadata(path, rows) {
  const database = await openDatabase({ memory_limit: "2GB", temp_directory: `${path}.spill` });
  const pick = (salt, bound) => `(hash(i || '${salt}') % ${bound})::INTEGER`;
  const subclass = `if(unit % 10 = 0, 'G06F', chr(65 + unit % 8) || (10 + unit // 8 % 16) || chr(66 + unit // 128))`;
  const code = (salt) => `${subclass} || (1 + ${pick(salt, 20)}) || (10 + ${pick(`${salt}s`, 3)} * 10)`;
  await database.connection.run(`COPY (
    WITH drawn AS (
      SELECT i, ${pick("examiner", 12000)} AS examiner, examiner // 15 AS unit,
        DATE '2004-01-01' + (i * 5479 // ${rows})::INTEGER AS filed, filed + 300 + ${pick("days", 1500)} AS ended,
        ${pick("parent", 5)} = 0 AS continued,
        CASE WHEN ended > DATE '2020-01-01' THEN 'PENDING'
          WHEN ${pick("outcome", 100)} < 33 + hash(examiner) % 41 + hash(-unit) % 21 THEN 'ACCEPTED' ELSE 'REJECTED' END AS outcome
      FROM range(${rows}) AS numbers(i) ORDER BY hash(i)
    )
    SELECT (11000000 + i)::VARCHAR AS application_number, filed AS filing_date,
      'US' || (20171000000 + i) || 'A1' AS earliest_pgpub_number, filed + 540 AS earliest_pgpub_date,
      if(outcome = 'ACCEPTED', (6000000 + i)::VARCHAR, NULL) AS patent_number,
      if(outcome = 'ACCEPTED', ended, NULL) AS patent_issue_date,
      CASE outcome WHEN 'ACCEPTED' THEN 'Patented Case' WHEN 'PENDING' THEN 'Non Final Action Mailed'
        ELSE 'Abandoned  --  Failure to Respond to an Office Action' END AS appl_status_desc,
      least(ended, DATE '2020-01-01') AS appl_status_date,
      if(continued, 'CONT-', '') || outcome AS decision, continued AS continuation,
      'METHOD AND APPARATUS FOR ' || upper(md5(i::VARCHAR)) AS invention_title,
      'EXAMINER' || examiner || ', FIRST M' AS examiner_full_name, (1600 + unit)::VARCHAR AS examiner_art_unit,
      (100 + unit)::VARCHAR AS uspc_class, '722000' AS uspc_subclass,
      ['MICRO', 'SMALL', 'SMALL', 'UNDISCOUNTED'][least(4, 1 + ${pick("entity", 12)})] AS small_entity_indicator,
      ${code("a")} AS main_ipcr_label, concat_ws(',', main_ipcr_label, ${code("b")}, ${code("c")}) AS ipcr_labels,
      ${code("d")} AS main_cpc_label, concat_ws(',', main_cpc_label, ${code("e")}, ${code("f")}) AS cpc_labels
    FROM drawn
  ) TO ${sqlString(path)} (FORMAT parquet)`);
  database[Symbol.dispose]();
}

/** A workspace that holds the rows. When it is made anew, the import's own figures are reported. */
export const metadataCorpus = () =>
  keptFolder(`metadata-${METADATA_ROWS}`, async (workspace) => {
    const table = join(workspace, "metadata.parquet");
    await writeMetadata(table, METADATA_ROWS);
    const { peakBytes, seconds } = await node("import", workspace, table);
    rmSync(table);
    const figure = `${gigabytes(peakBytes)} at the peak, ${seconds.toFixed(0)} s`;
    report(`importing ${METADATA_ROWS.toLocaleString("en-US")} rows`, figure, "under 2 GB", peakBytes < 2e9);
  });
