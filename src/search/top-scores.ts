/** The places of the `count` highest scores above `floor`, best first. Of equal scores, the earlier place wins. */
export function topScores(scores: ArrayLike<number>, count: number, floor: number = 0): number[] {
  const best = (places: number[]): number[] => places.sort((a, b) => scores[b]! - scores[a]! || a - b).slice(0, count);
  let kept: number[] = [];
  let least = floor;
  for (let place = 0; place < scores.length; place++) {
    if (scores[place]! > least && kept.push(place) >= 2 * count + 16) {
      kept = best(kept);
      least = scores[kept.at(-1)!]!;
    }
  }
  return best(kept);
}
