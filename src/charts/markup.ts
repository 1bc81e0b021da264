/** Text that is safe in HTML and SVG, between tags or in a quoted attribute. XML allows no control character. */
export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`).replace(/[^\P{Cc}\n\t]/gu, " ");
}
