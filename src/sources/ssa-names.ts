// The Social Security Administration's national name files: yobYYYY.txt, with `name,sex,count` and no header.
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { hasCode, PatentlabError } from "../errors.js";

/** The largest real file has half a megabyte. */
const MAX_BYTES = 50e6;
const ROW = /^"?(\p{L}[\p{L}'-]*)"?\s*[,;\t]\s*"?([FM])"?\s*[,;\t]\s*"?(\d+)"?[\s,;]*$/iu;
const HEADER = /^"?name"?\s*[,;\t]\s*"?(?:sex|gender)\b/i;

/** Births by first name in capitals. */
export type NameCounts = Map<string, { women: number; men: number }>;

async function filesIn(path: string): Promise<string[]> {
  const entry = await stat(path).catch((error) => {
    throw hasCode(error, "ENOENT")
      ? new PatentlabError("not-found", `${path}: no such file or folder. Check --names.`)
      : error;
  });
  if (entry.isFile() && entry.size > MAX_BYTES)
    throw new PatentlabError("input", `${path} is over 50 MB, so it is no SSA name file.`);
  if (entry.isFile()) return [path];
  const names = (await readdir(path)).filter((name) => /^yob\d{4}\.txt$/i.test(name));
  if (names.length > 0) return (await Promise.all(names.map((name) => filesIn(join(path, name))))).flat();
  throw new PatentlabError("input", `${path} has no file named like yob1980.txt. Unpack the SSA's names.zip there.`);
}

/** Adds up files, and folders of them. */
export async function readNameCounts(paths: readonly string[]): Promise<NameCounts> {
  const counts: NameCounts = new Map();
  for (const file of new Set((await Promise.all(paths.map(filesIn))).flat())) {
    let rows = 0;
    for (const [index, text] of new TextDecoder()
      .decode(await readFile(file))
      .split(/\r\n?|\n/)
      .entries()) {
      const line = text.trim().replace(/\s+/g, (run) => (run.includes("\t") ? "\t" : " "));
      if (/^[\s,;"]*$/.test(line) || HEADER.test(line)) continue;
      const [, name, sex, births] = ROW.exec(line) ?? [];
      if (!name)
        throw new PatentlabError(
          "input",
          `${file}, line ${index + 1}: it is not like "Mary,F,7065". Give the SSA's files as they are, unpacked.`,
        );
      const count = counts.get(name.toUpperCase()) ?? { women: 0, men: 0 };
      count[sex!.toUpperCase() === "F" ? "women" : "men"] += Number(births);
      counts.set(name.toUpperCase(), count);
      rows++;
    }
    if (rows === 0) throw new PatentlabError("input", `${file} holds no name. Download it again.`);
  }
  return counts;
}
