import { formatCount, formatDuration, plural } from "../../format.js";
import type { NeuralEvent } from "../../neural/messages.js";
import { type Monitor, note, startStep } from "../../progress.js";

/** Turns what the neural process says during training into notes and progress. */
export function reportTraining(monitor: Monitor, title: string, epochs: number): (event: NeuralEvent) => void {
  return (event) => {
    switch (event.type) {
      case "resumed":
        return note(monitor, `Resuming after step ${formatCount(event.step)} of ${formatCount(event.steps)}.`);
      case "estimate": {
        const own = event.device === "cpu" ? `the CPU (${plural(event.threads, "thread")})` : event.device;
        const hardware = event.ranks > 1 ? `${event.ranks} ranks, the first on ${own},` : own;
        const time = formatDuration(event.seconds);
        return note(
          monitor,
          `${title} up to ${plural(epochs, "epoch")} on ${hardware} in ${event.precision}: about ${time}.`,
        );
      }
      case "shrunk":
        return note(monitor, "The device ran out of memory, so each batch is now taken in smaller parts.");
      case "step":
        return startStep(
          monitor,
          title,
          "steps",
          event.steps,
        )(event.step, `epoch ${event.epoch}, loss ${event.loss.toFixed(3)}`);
      case "scored":
        return startStep(monitor, "Validating", "rows", event.total)(event.rows);
      case "embedded":
        return startStep(monitor, "Embedding", "applications", event.total)(event.rows);
      case "epoch": {
        const { epoch, trainLoss, validation } = event;
        const checked = validation
          ? `, validation loss ${validation.loss.toFixed(4)}, accuracy ${(100 * validation.accuracy).toFixed(1)}%`
          : "";
        return note(monitor, `Epoch ${epoch}: training loss ${trainLoss.toFixed(4)}${checked}.`);
      }
    }
  };
}
