import { breathe, type Monitor } from "../../progress.js";

const MILLISECONDS = 50;

export interface Pacer {
  due(): boolean;
  breathe(): Promise<void>;
}

/** For loops over rows whose cost varies a thousandfold: says when it is time to let the event loop turn. */
export function pacer(monitor: Monitor): Pacer {
  let last = performance.now();
  return {
    due: () => performance.now() - last >= MILLISECONDS,
    async breathe() {
      await breathe(monitor);
      last = performance.now();
    },
  };
}
