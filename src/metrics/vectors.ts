export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0, length = a.length; i < length; i++) sum += a[i]! * b[i]!;
  return sum;
}
