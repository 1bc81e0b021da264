// MathML as one line of text, written the way people type formulae: (a+b)/2, x_i^2, √(1−x).
import { attribute, children, type Element, rawText } from "./element.js";
import { decodeEntities } from "./entities.js";

/** Function application, invisible times and their kin. */
const INVISIBLE = /[\u2061-\u2064\u200b]/g;
const SINGLE_TERM = /^(?:(?:\p{L}+|[\d.]+|\([^()]*\))(?:[_^][\p{L}\d]+){0,2}|.)?$/u;
/** Beside one of these, a fraction needs no brackets. */
const LOOSE_OPERATOR = /^[-−+±=≈<>≤≥,;()[\]]?$/;

const grouped = (term = ""): string => (SINGLE_TERM.test(term.trim()) ? term.trim() : `(${term.trim()})`);
const script = (mark: string, term = ""): string => (term.trim() ? mark + grouped(term) : "");

export function linearMath(element: Element): string {
  if (!element.firstChild)
    return element.name === "mspace" ? " " : decodeEntities(rawText(element)).replace(INVISIBLE, " ");
  const parts = children(element);
  const terms = parts.map(linearMath).map((term, index, all) => {
    if (parts[index]!.name !== "mfrac" || element.name === "mfrac") return term;
    return [all[index - 1], all[index + 1]].every((other = "") => LOOSE_OPERATOR.test(other)) ? term : `(${term})`;
  });
  const [base = "", second, third] = terms;
  switch (element.name) {
    case "mfrac":
      return `${grouped(base)}/${grouped(second)}`;
    case "msub":
    case "munder":
      return base + script("_", second);
    case "msup":
    case "mover":
      return base + script("^", second);
    case "msubsup":
    case "munderover":
      return base + script("_", second) + script("^", third);
    case "msqrt":
      return `√${grouped(terms.join(""))}`;
    case "mroot":
      return `${grouped(base)}^(1/${grouped(second)})`;
    case "mfenced":
      return (attribute(element, "open") ?? "(") + terms.join(", ") + (attribute(element, "close") ?? ")");
    case "mtable":
      return terms.join("; ");
    case "mtr":
    case "mmultiscripts":
      return terms.join(" ");
    case "mphantom":
      return " ";
    case "semantics":
      return base;
    default:
      return terms.join("");
  }
}
