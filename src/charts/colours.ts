/** Okabe and Ito's colours, which readers with any common colour blindness can tell apart, and two greys. */
export const COLOURS = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#e69f00",
  "#cc79a7",
  "#56b4e9",
  "#000000",
  "#999999",
  "#d4c400",
  "#555555",
];
