// The HUPD paper's `embedding-logistic` and CNN, which read whole words from a vocabulary of the training rows.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import type { Inputs } from "../../features/inputs.js";
import { TextReader } from "../../features/texts.js";
import { buildVocabulary, UNKNOWN_WORD, Vocabulary } from "../../features/vocabulary.js";
import { splitWords } from "../../features/words.js";
import type { WordSpec } from "../../neural/messages.js";
import { readStored } from "../../workspace/stored.js";
import { shareRoom } from "../encoder/subwords.js";
import type { Estimator, ModelSettings } from "../model.js";
import { networkEstimator } from "../network/estimator.js";
import type { TextInput } from "../network/kind.js";

const FILE = "vocabulary.json";
const fileSchema = z.object({ version: z.literal(1), words: z.array(z.string()) });
const MAX_TOKENS = 256;

function wordInput(kind: WordSpec["kind"], vocabulary: Vocabulary, settings: ModelSettings): TextInput {
  const { text: sections, maxTokens = MAX_TOKENS } = settings;
  const { words } = vocabulary;

  /** For each row and section, the ids that fit. Words outside the vocabulary share the id after its last. */
  function read(inputs: Inputs): { parts: Int32Array[]; cut: boolean }[] {
    const bySection = sections.map((section) => {
      using reader = new TextReader(inputs.texts[section]!);
      return inputs.filings.map((_, row) => vocabulary.encode(reader.bytes(row)).slice(0, maxTokens + 1));
    });
    return inputs.filings.map((_, row) => {
      const texts = bySection.map((rows) => rows[row]!);
      const shares = shareRoom(
        texts.map((ids) => ids.length),
        maxTokens,
      );
      return {
        parts: texts.map((ids, index) =>
          ids.subarray(0, shares[index]).map((id) => (id === UNKNOWN_WORD ? words.length : id)),
        ),
        cut: texts.some((ids, index) => shares[index]! < ids.length),
      };
    });
  }

  return {
    spec: { kind, vocabulary: words.length + 1 },
    maxTokens,
    adviceWhenCut: "To read more, raise --max-tokens.",
    additiveWords: kind === "embedding-sum" ? words : undefined,
    tokenize: async (inputs) => read(inputs).map(({ parts, cut }) => ({ ids: parts.flatMap((ids) => [...ids]), cut })),
    spell: async (input) =>
      read(input)[0]!.parts.flatMap((ids, index) => {
        const section = sections[index]!;
        using reader = new TextReader(input.texts[section]!);
        return splitWords(reader.text(0))
          .slice(0, ids.length)
          .map((name) => ({ name, section }));
      }),
    save: (folder) => writeFile(join(folder, FILE), JSON.stringify({ version: 1, words })),
  };
}

function wordNetwork(kind: WordSpec["kind"], summary: string): Estimator {
  return networkEstimator({
    summary,
    tuning: [
      "epochs",
      "lr",
      "batchSize",
      "patience",
      "accumulate",
      "maxTokens",
      "vocabularySize",
      "embeddingWidth",
      "mlpWidth",
    ],
    // Adam at its default rate, as in the paper.
    defaults: (_, { lr = 1e-3 }) => ({
      epochs: 20,
      patience: 3,
      batchSize: 64,
      lr,
      headLr: lr,
      weightDecay: 0,
      schedule: "constant",
      precision: "fp32",
    }),
    text: {
      async fit(train, settings, monitor) {
        const texts = settings.text.map((section) => train.texts[section]!);
        return wordInput(kind, await buildVocabulary(texts, { size: settings.vocabularySize }, monitor), settings);
      },
      load: async (folder, settings) =>
        wordInput(kind, new Vocabulary((await readStored(join(folder, FILE), fileSchema)).words), settings),
    },
  });
}

export const embeddingLogistic: Estimator = wordNetwork(
  "embedding-sum",
  "The paper's logistic regression on the sum of learned word vectors",
);
export const cnn: Estimator = wordNetwork("cnn", "The paper's convolutional network on learned word vectors");
