import { hash } from "node:crypto";

/** The number of runs of characters between spaces, tabs and line ends in UTF-8 text. */
export function countWords(bytes: Uint8Array): number {
  // Four bytes at a time: the top bit of each is made to say whether the byte is above 0x20.
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const whole = bytes.length & ~3;
  let words = 0;
  let inWord = 0;
  for (let i = 0; i < whole; i += 4) {
    const four = view.getInt32(i, true);
    const visible = ((((four & 0x7f7f7f7f) + 0x5f5f5f5f) | four) >>> 7) & 0x01010101;
    words += Math.imul(visible & ~((visible << 8) | inWord), 0x01010101) >>> 24;
    inWord = visible >>> 24;
  }
  for (let i = whole; i < bytes.length; i++) {
    const visible = bytes[i]! > 0x20 ? 1 : 0;
    words += visible & ~inWord;
    inWord = visible;
  }
  return words;
}

/** 64 bits that stand for a text when texts are compared. */
export function digestOf(data: string | Uint8Array): string {
  return hash("sha256", data).slice(0, 16);
}
