// Argument: the options of `train`, as JSON.
import { train } from "../../dist/tasks/train.js";

const { seconds, rows } = await train(JSON.parse(process.argv[2]));
console.log(JSON.stringify({ seconds, rows, peakBytes: process.resourceUsage().maxRSS * 1024 }));
