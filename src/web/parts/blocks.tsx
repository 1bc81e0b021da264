import type { JSX } from "preact";
import type { Block } from "../../review/report/blocks.js";
import { Message } from "./states.js";

/** The parts of a review that read the same as in the terminal. */
export function Blocks({ blocks }: { blocks: readonly Block[] }): JSX.Element {
  return (
    <>
      {blocks.map((block, index) =>
        block.kind === "list" ? (
          <ul key={index} class="items">
            {block.items.map(({ label, text }, place) => (
              <li key={place}>
                <b class={/^(?:error|warning|note)$/.test(label ?? "") ? `badge is-${label}` : undefined}>{label}</b>{" "}
                {text}
              </li>
            ))}
          </ul>
        ) : (
          <p key={index} class={block.kind}>
            <Message text={block.text} />
          </p>
        ),
      )}
    </>
  );
}
