// A thread of DocumentReaders.
import { parentPort } from "node:worker_threads";
import { type DocumentBatch, readDocuments } from "./read-document.js";

parentPort!.on("message", (batch: DocumentBatch) => parentPort!.postMessage(readDocuments(batch)));
