import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../package.js";
import { FIELDS, fieldNamed } from "./columns.js";

test("the manual lists every field, and each other name in it means its field", () => {
  const section = readFileSync(packagePath("docs/tables.md"), "utf8").split(/^## /m)[2];
  const rows = [...section.matchAll(/^\| (`.*`) +\|(.*)\|$/gm)].map(([, fields, names]) => ({
    fields: fields.replaceAll("`", "").split(", "),
    names: names.split(",").filter((name) => name.trim()),
  }));
  expect(rows.flatMap(({ fields }) => fields).sort()).toEqual(FIELDS.toSorted());
  for (const { fields, names } of rows) expect(names.map(fieldNamed)).toEqual(names.map(() => fields[0]));
});
