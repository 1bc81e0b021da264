import { element, escapeMarkup, htmlPage } from "../../charts/markup.js";
import type { Review } from "../review-draft.js";
import type { Block, Item } from "./blocks.js";
import { reviewBlocks } from "./review-blocks.js";

const STYLE = `body{max-width:48rem}h1{font-size:1.4rem}h2{border-bottom:1px solid #ccc;break-after:avoid}.lead{font-size:1.15rem}
ul{list-style:none;padding:0}li{margin:.3rem 0;break-inside:avoid}b{margin-right:.5rem}.error{color:#b3261e}.warning{color:#8a5300}
blockquote{margin:.15rem 0;padding-left:.7rem;border-left:2px solid #ccc;font:14px/1.45 Georgia,serif}small{display:block;color:#555;margin-bottom:.7rem}
mark{background:#ffe9a8;text-decoration:underline}@media print{body{margin:0;font-size:11pt}}`;

const TAGS = { title: "h1", heading: "h2", lead: "p", text: "p", note: "p", alert: "p" };

function itemToHtml({ label, text, quote, aside, depth }: Item): string {
  return [
    depth ? `<li style="margin-left:${1.5 * depth}rem">` : "<li>",
    label ? element("b", label, label === "error" || label === "warning" ? label : undefined) : "",
    escapeMarkup(text),
    quote
      ? `<blockquote>${escapeMarkup(quote[0])}${quote[1] && element("mark", quote[1])}${escapeMarkup(quote[2])}</blockquote>`
      : "",
    aside ? element("small", aside) : "",
    "</li>",
  ].join("");
}

function blockToHtml(block: Block): string {
  return block.kind === "list"
    ? `<ul>${block.items.map(itemToHtml).join("\n")}</ul>`
    : element(TAGS[block.kind], block.text, block.kind);
}

/**
 * A review as one printable page, which loads nothing and runs nothing.
 *
 * @example
 * await writeFile("review.html", reviewToHtml(await reviewDraft({ draft: "pump.docx" })));
 */
export function reviewToHtml(review: Review): string {
  return htmlPage(`Review of ${review.id}`, STYLE, reviewBlocks(review).map(blockToHtml));
}
