/** Text that is safe in HTML and SVG, between tags or in a quoted attribute. XML allows no control character. */
export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`).replace(/[^\P{Cc}\n\t]/gu, " ");
}

export function element(tag: string, text: string, kind?: string): string {
  return `<${tag}${kind ? ` class="${kind}"` : ""}>${escapeMarkup(text)}</${tag}>`;
}

const BASE_STYLE = `body{font:15px/1.5 system-ui,sans-serif;color:#1b1b1b;background:#fff;margin:2rem auto;padding:0 1rem}
h2{font-size:1.1rem;margin-top:2.2rem}.note{font-size:13px;color:#555;margin:.3rem 0}.alert{color:#b3261e;font-weight:600}`;

/** One file that loads nothing and runs nothing. `body` is markup. */
export function htmlPage(title: string, style: string, body: readonly string[]): string {
  return [
    '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    `${element("title", title)}<style>${BASE_STYLE}${style}</style>`,
    ...body,
    "</html>\n",
  ].join("\n");
}
