import { importFiles } from "../../dist/corpus/import-files.js";

const [workspace, ...paths] = process.argv.slice(2);
const [started, cpuStarted] = [performance.now(), process.cpuUsage()];
const { records, applications } = await importFiles({ workspace, paths, strict: true });
const { user, system } = process.cpuUsage(cpuStarted);
const seconds = (performance.now() - started) / 1000;
const peakBytes = process.resourceUsage().maxRSS * 1024;
console.log(JSON.stringify({ seconds, cpuSeconds: (user + system) / 1e6, peakBytes, records, applications }));
