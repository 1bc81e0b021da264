import type { Block, Item } from "../../review/report/blocks.js";

const WIDTH = 100;

function wrap(text: string, first: string, later: string = first): string {
  const lines = [first];
  for (const word of text.split(/(?<=\S) (?=\S)/)) {
    const line = lines.at(-1)!;
    if (line.trim() !== "" && line.length + word.length >= WIDTH) lines.push(later + word);
    else lines[lines.length - 1] = line.trim() === "" ? line + word : `${line} ${word}`;
  }
  return lines.join("\n");
}

function renderItem({ label, text, quote, aside, depth = 0 }: Item): string {
  const indent = "  ".repeat(1 + depth);
  const inner = `${indent}    `;
  const quoted = quote && (quote[1] ? `${quote[0]}»${quote[1]}«${quote[2]}` : quote.join(""));
  return [
    wrap(label ? `${label}: ${text}` : text, indent, inner),
    quoted && wrap(quoted, inner),
    aside && `${inner}(${aside})`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function renderBlocks(blocks: readonly Block[]): string {
  const parts = blocks.map((block) => {
    if (block.kind === "list") return block.items.map(renderItem).join("\n");
    return block.kind === "heading" ? `\n${block.text}\n${"-".repeat(block.text.length)}` : wrap(block.text, "");
  });
  return parts.filter(Boolean).join("\n");
}
