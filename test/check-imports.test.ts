import { expect, test } from "vitest";
import { mayImport } from "../scripts/check-imports.js";

test.each([
  ["tasks/train.ts", "corpus/cohort.js", true],
  ["corpus/cohort.ts", "corpus/store.js", true],
  ["corpus/cohort.ts", "tasks/train.js", false],
  ["features/texts.ts", "corpus/store.js", false],
  ["runtime/client.ts", "neural/messages.js", true],
  ["runtime/client.ts", "neural/torch/tensor.js", false],
  ["neural/torch/tensor.ts", "errors.js", true],
  ["neural/torch/tensor.ts", "neural/networks/bert.js", false],
  ["neural/main.ts", "patent/application.js", false],
  ["utils/misc.ts", "errors.js", false],
])("%s importing %s: %s", (file, target, allowed) => {
  expect(mayImport(file, target)).toBe(allowed);
});
