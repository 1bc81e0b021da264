import type { Estimator } from "../model.js";
import { networkEstimator } from "./estimator.js";

export const metadataMlp: Estimator = networkEstimator({
  summary: "The report's embeddings and two-layer MLP on metadata alone",
  tuning: ["epochs", "lr", "batchSize", "patience", "embeddingWidth", "mlpWidth"],
  defaults: (rows, { lr = 3e-4 }) => ({
    epochs: 20,
    patience: 3,
    batchSize: rows < 5000 ? 32 : 256,
    lr,
    headLr: lr,
    weightDecay: 0.01,
    schedule: "constant",
  }),
});
