// Markdown as plain text. Only marks that cannot be part of a claim are taken out.

/** Markdown numbers a list itself, so its items may all be written `1.`. */
function renumber(text: string): string {
  const numbers = text.match(/^\d+(?=\. )/gm) ?? [];
  let count = 0;
  return numbers.length > 1 && numbers.every((number) => number === "1")
    ? text.replace(/^1(?=\. )/gm, () => String(++count))
    : text;
}

export function readMarkdown(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^---\n(?:[\w-]+:.*\n)+---\n/, (front) => /^title: *"?(.*?)"?$/m.exec(front)?.[1]?.concat("\n\n") ?? "")
    .split(/^(?=#{1,6} )/m)
    .map(renumber)
    .join("")
    .replace(/^#{1,6} (.*)$/gm, (_, title) => `\n${title.replace(/(?<![ #])[ #]+$/, "").trimStart()}\n`)
    .replace(/^ {0,3}(?:[-=*_]{3,} *$|```.*$|> ?)/gm, "")
    .replace(/^[ \t]*[-*+] +/gm, "")
    .replace(/(?<![\w*])(\*{1,3}|_{1,3})(?=\S)([^*_\n]{1,500}?)(?<=\S)\1(?![\w*])/g, "$2")
    .replace(/!?\[([^\][\n]{0,200})\]\([^()\s]{1,500}\)/g, "$1")
    .replace(/\\([\\`*_[\]()#+.!-])/g, "$1");
}
