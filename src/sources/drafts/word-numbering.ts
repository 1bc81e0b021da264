// Word's automatic numbering (ECMA-376, part 1, 17.9). The numbers are not in the text, and must be counted.
import { DomUtils, parseDocument } from "htmlparser2";

type Element = NonNullable<ReturnType<typeof DomUtils.findOne>>;

interface Level {
  start: number;
  format: string;
  /** `%1.` */
  text: string;
}

/** What a paragraph or a style says of its numbering. */
export interface Numbered {
  list?: string;
  level?: number;
  style?: string;
}

const all = (root: Element | ReturnType<typeof parseDocument>, name: string): Element[] =>
  DomUtils.getElementsByTagName(name, root);
const setting = (root: Element, name: string): string | undefined => all(root, name)[0]?.attribs["w:val"];

function roman(number: number): string {
  const digits = [
    ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"],
    ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"],
  ] as const;
  return number < 100 ? `${digits[1][Math.floor(number / 10)]}${digits[0][number % 10]}` : String(number);
}

function spell(number: number, format: string): string {
  if (format === "bullet" || format === "none") return "";
  const letter = (): string =>
    String.fromCharCode(97 + ((number + 25) % 26)).repeat(Math.min(9, Math.ceil(number / 26)));
  const lower = format.endsWith("Letter")
    ? letter()
    : format.endsWith("Roman")
      ? roman(number)
      : String(number).padStart(format === "decimalZero" ? 2 : 1, "0");
  return format.startsWith("upper") ? lower.toUpperCase() : lower;
}

function levelsIn(root: Element): Map<number, Level> {
  return new Map(
    all(root, "w:lvl").map((level) => [
      Number(level.attribs["w:ilvl"]),
      {
        start: Math.max(0, Number(setting(level, "w:start")) || 0),
        format: setting(level, "w:numFmt") ?? "decimal",
        text: setting(level, "w:lvlText") ?? "",
      },
    ]),
  );
}

export class WordNumbering {
  readonly #styles = new Map<string, Numbered>();
  /** Lists of one definition share its counters. A list's `restarts` apply at its first paragraph. */
  readonly #lists = new Map<
    string,
    { definition: string; levels: Map<number, Level>; restarts: Map<number, number> }
  >();
  readonly #counters = new Map<string, number[]>();

  constructor(numberingXml: string, stylesXml: string) {
    for (const style of all(parseDocument(stylesXml, { xmlMode: true }), "w:style")) {
      const level = setting(style, "w:ilvl");
      this.#styles.set(style.attribs["w:styleId"]!, {
        list: setting(style, "w:numId"),
        level: level ? Number(level) : undefined,
        style: setting(style, "w:basedOn"),
      });
    }
    const numbering = parseDocument(numberingXml, { xmlMode: true });
    const definitions = new Map(
      all(numbering, "w:abstractNum").map((element) => [element.attribs["w:abstractNumId"], element]),
    );
    const byStyle = new Map([...definitions.values()].map((element) => [setting(element, "w:styleLink"), element]));
    for (const list of all(numbering, "w:num")) {
      const named = definitions.get(setting(list, "w:abstractNumId"));
      const link = named && setting(named, "w:numStyleLink");
      const definition = link ? byStyle.get(link) : named;
      if (!definition) continue;
      const restarts = all(list, "w:lvlOverride").flatMap((own) => {
        const start = setting(own, "w:startOverride");
        return start ? [[Number(own.attribs["w:ilvl"]), Math.max(0, Number(start) || 0)] as const] : [];
      });
      this.#lists.set(list.attribs["w:numId"]!, {
        definition: definition.attribs["w:abstractNumId"]!,
        levels: new Map([...levelsIn(definition), ...levelsIn(list)]),
        restarts: new Map(restarts),
      });
    }
  }

  /** The label of the next paragraph, such as `3.`, or nothing. */
  next(paragraph: Numbered): string {
    let { list: id, level, style } = paragraph;
    for (let depth = 0; style !== undefined && depth < 20; depth++) {
      const own = this.#styles.get(style);
      [id, level, style] = [id ?? own?.list, level ?? own?.level, own?.style];
    }
    level ??= 0;
    const list = this.#lists.get(id ?? "");
    const own = list?.levels.get(level);
    if (!list || !own || level > 8) return "";
    const counters = (this.#counters.get(list.definition) ?? []).slice(0, level + 1);
    counters[level] = list.restarts.get(level) ?? (counters[level] ?? own.start - 1) + 1;
    list.restarts.delete(level);
    this.#counters.set(list.definition, counters);
    if (own.format === "bullet") return "";
    return own.text.slice(0, 100).replace(/%([1-9])/g, (_, place) => {
      const other = list.levels.get(place - 1);
      return spell(counters[place - 1] ?? other?.start ?? 1, other?.format ?? "decimal");
    });
  }
}
