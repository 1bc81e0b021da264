/** How many runs of `n` tokens a list has. */
export const countNgrams = (tokens: readonly string[], n: number): number => Math.max(0, tokens.length - n + 1);

/** How many runs of `n` tokens two lists share. A run counts as often as it occurs in the list that has fewer. */
export function sharedNgrams(first: readonly string[], second: readonly string[], n: number): number {
  const runsOf = (tokens: readonly string[]): string[] =>
    Array.from({ length: countNgrams(tokens, n) }, (_, start) => tokens.slice(start, start + n).join(" "));
  const unused = new Map<string, number>();
  for (const run of runsOf(first)) unused.set(run, (unused.get(run) ?? 0) + 1);
  let shared = 0;
  for (const run of runsOf(second)) {
    const left = unused.get(run) ?? 0;
    if (left === 0) continue;
    unused.set(run, left - 1);
    shared++;
  }
  return shared;
}
