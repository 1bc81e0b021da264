// IPC and CPC codes: section G, class G06, subclass G06F, main group 17, subgroup 30.
// HUPD drops the slash, and G06F1730 could be 1/730 as well as 17/30, so such a code is kept as it is.

const LONGEST_SPELLING = 48;
const NORMAL_FORM = /^[A-HY]\d\d[A-Z][1-9]\d{0,3}\/?\d{2,6}$/;
const VERSION = /\s*\(\d{4}\.\d\d(?:\.\d\d)?\)$|\s+(?:19|20)\d{6}$/;

/**
 * `G06F 17/30`, `G06F-017/30`, `G06F 17/30 (2006.01)` or WIPO's `G06F0017300000` as `G06F17/30`, and `G06F1730` as
 * itself. A code may stop at any level: `G`, `G06`, `G06F`, `G06F17`.
 */
export function parseClassCode(text: string): string | undefined {
  if (text.length > LONGEST_SPELLING) return undefined;
  if (NORMAL_FORM.test(text) && text.length < 14) return text;
  const code = text.trim().replace(VERSION, "").replace(/[\s-]/g, "").toUpperCase();
  if (/^[A-HY](?:\d\d[A-Z]?)?$/.test(code)) return code;
  const split = /^([A-HY]\d\d[A-Z])0*(\d{1,4})[/:](\d{0,6})$/.exec(code);
  if (split) return split[3] ? `${split[1]}${split[2]}/${split[3].padEnd(2, "0")}` : `${split[1]}${split[2]}`;
  const padded = /^([A-HY]\d\d[A-Z])(0\d{3})(\d{2})(\d{4})$/.exec(code);
  if (padded) return `${padded[1]}${Number(padded[2])}/${padded[3]}${padded[4]!.replace(/0+$/, "")}`;
  const compact = /^([A-HY]\d\d[A-Z])0*(\d{1,10})$/.exec(code);
  return compact ? `${compact[1]}${compact[2]}` : undefined;
}

/** A parsed code as HUPD spells it. Two codes are compared in this form. */
export function compactClassCode(code: string): string {
  return code.replace("/", "");
}

/** The section, class, subclass and main group of a parsed code, as far as they can be known: `G`, `G06`, `G06F`, `G06F17/00`. */
export function classLevels(code: string): string[] {
  const levels = [1, 3, 4].filter((length) => length <= code.length).map((length) => code.slice(0, length));
  const group = mainGroup(code.slice(4));
  return group ? [...levels, `${code.slice(0, 4)}${group}/00`] : levels;
}

/** A subgroup has at least two digits, so without a slash only up to three digits split one way. */
function mainGroup(digits: string): string | undefined {
  if (digits.includes("/")) return digits.slice(0, digits.indexOf("/"));
  if (digits.length <= 2) return digits;
  return digits.length === 3 ? digits[0] : undefined;
}
