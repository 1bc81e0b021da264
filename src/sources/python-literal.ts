// pandas writes a list into a CSV cell as Python prints it: ['G06F1730', "O'Brien"], or NumPy's ['a' 'b'].

/** The most characters outside strings, which bounds what parsing can allocate. */
const MAX_STRUCTURE = 1e6;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };
const WORDS: Record<string, string> = { None: "null", nan: "null", True: "true", False: "false" };

function decodeEscapes(body: string): string {
  return body.replace(/\\(x[\da-f]{2}|u[\da-fA-F]{4}|U000[\da-f]{5}|[\s\S])/g, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
  );
}

/** The place of the quote that closes the string opening at `start`, or -1. */
function closingQuote(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === text[start]) return at;
    if (text[at] === "\\") at++;
  }
  return -1;
}

/** A list written in JSON or as a Python literal, or undefined if `text` is not one. */
export function parseList(text: string): unknown[] | undefined {
  if (!text.startsWith("[") || !text.endsWith("]")) return undefined;
  const token = /['"]|None|nan|True|False|\}\s+\{/g;
  let json = "";
  let [from, structure, afterString] = [0, 0, false];
  for (let match = token.exec(text); match && structure <= MAX_STRUCTURE; match = token.exec(text)) {
    const between = text.slice(from, match.index);
    const isString = match[0] === "'" || match[0] === '"';
    if (isString) {
      const end = closingQuote(text, match.index);
      if (end < 0) return undefined;
      json += afterString && between.trim() === "" ? "," : between;
      json += JSON.stringify(decodeEscapes(text.slice(match.index + 1, end)));
      token.lastIndex = end + 1;
    } else json += between + (WORDS[match[0]] ?? "},{");
    [from, structure, afterString] = [token.lastIndex, structure + between.length + 1, isString];
  }
  if (structure + text.length - from > MAX_STRUCTURE) return undefined;
  try {
    return JSON.parse(json + text.slice(from));
  } catch {
    return undefined;
  }
}
