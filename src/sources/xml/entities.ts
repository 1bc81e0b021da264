// DTD 1.x writes symbols as named entities from the ISO 8879 and MathML sets. HTML has since taken over those names,
// except for the Greek sets and the USPTO's own, which are given here. No DTD is read, so no entity that a document
// declares is ever expanded: an unknown name stays as it is written.
import { decodeHTMLStrict } from "entities";

const pairs = (list: string): [string, string][] =>
  list
    .trim()
    .split(/\s+/)
    .map((pair) => pair.split("=") as [string, string]);

/** Each is followed by `gr`. The capital's name has the letter, though not its accent's name, in upper case. */
const GREEK = pairs(`a=α b=β g=γ d=δ e=ε z=ζ ee=η th=θ i=ι k=κ l=λ m=μ n=ν x=ξ o=ο p=π r=ρ s=σ t=τ u=υ ph=φ kh=χ ps=ψ
  oh=ω aac=ά eac=έ eeac=ή iac=ί oac=ό uac=ύ ohac=ώ idi=ϊ udi=ϋ`);

/** The USPTO's DTD maps its own shapes to one private code point. These are the nearest in Unicode. */
const OTHERS = pairs(`sfgr=ς idiagr=ΐ udiagr=ΰ b.phis=ϕ b.thetas=θ Circleincircle=◎ Dottedcircle=◌ Circlesolid=●
  Dotbhalfcircle=◡ Dotthalfcircle=◠ Dotlhalfcircle=◖ Dotrhalfcircle=◗ Lhalfcircle=◖ Rhalfcircle=◗ Quadbond=≣
  Centerline=℄ Asteriskpseud=⁎ Rectversolid=▮ Rectsolid=▬ Ovalhollow=⬭ Ovalsolid=⬬ Hslashed=ℏ Linevertsplit=¦
  Parenopenst=( Parenclosest=) Brketopenst=[ Brketclosest=]`);

const NAMED = new Map([
  ...GREEK.flatMap(([name, letter]): [string, string][] => [
    [`${name}gr`, letter],
    [`${name.replace(/^.+?(?=(ac|di)?$)/, (stem) => stem.toUpperCase())}gr`, letter.toUpperCase()],
  ]),
  ...OTHERS,
  ["AutoLeftMatch", " "],
  ["AutoRightMatch", " "],
]);

export const LONGEST_REFERENCE = 40;
const MAX_REMEMBERED = 10_000;
const remembered = new Map<string, string>();

function lookUp(reference: string): string {
  const name = reference.slice(1, -1);
  // `b.alpha` is a bold alpha.
  const plain = name.startsWith("b.") ? `&${name.slice(2)};` : reference;
  const decoded = NAMED.get(name) ?? decodeHTMLStrict(plain);
  return decoded === plain ? reference : decoded;
}

/** What `&#x3b1;` or `&agr;` stands for. */
export function decodeReference(reference: string): string {
  let decoded = remembered.get(reference);
  if (decoded === undefined) {
    decoded = lookUp(reference);
    if (remembered.size < MAX_REMEMBERED) remembered.set(reference, decoded);
  }
  return decoded;
}

export function decodeEntities(text: string): string {
  return text.replace(/&#?[\w.]{1,38};/g, decodeReference);
}
