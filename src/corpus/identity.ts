// Which application each record is about. A record with an application number is about that one, so two application
// numbers never merge, whatever else they share. The others take the best number that they can reach through shared
// publication and patent numbers.
import type { Session } from "./session.js";

/** SQL for a record's patent number as an id spells it. */
export const PATENT_ID = "'US' || patent_number";

/** Makes the table `links (record_id, id)` for these records. */
export async function linkRecords(session: Session, records: string): Promise<void> {
  // A label is an id behind a digit that ranks its kind, so that the least label is the best.
  await session.run(`
    CREATE OR REPLACE TABLE loose AS
      SELECT record_id, id AS own_id, publication_number AS publication, ${PATENT_ID} AS patent,
        coalesce('2' || publication, '3' || patent) AS label
      FROM ${records} WHERE application_number IS NULL;
    CREATE OR REPLACE TABLE anchors AS
      SELECT number, '1' || min(application_number) AS label
      FROM (SELECT unnest([publication_number, ${PATENT_ID}]) AS number, application_number FROM ${records}
            WHERE application_number IS NOT NULL AND EXISTS (FROM loose))
      WHERE number IN (SELECT unnest([publication, patent]) FROM loose)
      GROUP BY number HAVING min(application_number) = max(application_number)`);
  while (await spreadLabels(session));
  // Tables number their rows alike, so an own id merges nothing that has a number. It only lets a record with no number
  // join the one application that has that id.
  await session.run(`
    CREATE OR REPLACE TABLE links AS
      SELECT record_id, application_number AS id FROM ${records} WHERE application_number IS NOT NULL
      UNION ALL SELECT record_id, label[2:] FROM loose WHERE label IS NOT NULL;
    INSERT INTO links
      WITH unnumbered AS (FROM loose WHERE label IS NULL), named AS (
        SELECT record_id, name
        FROM (SELECT record_id, unnest([id, publication_number, ${PATENT_ID}]) AS name FROM ${records}
              WHERE EXISTS (FROM unnumbered))
        WHERE name IN (SELECT own_id FROM unnumbered)
      ), owners AS (
        SELECT name, min(id) AS id FROM links JOIN named USING (record_id) GROUP BY name HAVING min(id) = max(id)
      )
      SELECT record_id, coalesce(owners.id, own_id) FROM unnumbered LEFT JOIN owners ON name = own_id;
    DROP TABLE loose;
    DROP TABLE anchors`);
}

/** Gives each record the best label among those that share a number with it. Returns whether any changed. */
async function spreadLabels(session: Session): Promise<boolean> {
  let changed = 0;
  for (const kind of ["publication", "patent"]) {
    const result = await session.guard(() =>
      session.connection.run(`
        UPDATE loose SET label = best.label
        FROM (SELECT number, min(label) AS label FROM (FROM anchors UNION ALL SELECT ${kind}, label FROM loose) GROUP BY number) AS best
        WHERE ${kind} = best.number AND best.label < loose.label`),
    );
    changed += result.rowsChanged;
  }
  return changed > 0;
}
