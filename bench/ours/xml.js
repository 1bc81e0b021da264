import { readXml } from "../../dist/sources/xml/read-xml.js";

const [started, cpuStarted] = [performance.now(), process.cpuUsage()];
let [records, characters] = [0, 0];
for await (const batch of readXml(process.argv[2], {})) {
  for (const { record } of batch) {
    records++;
    characters += (record.claims?.length ?? 0) + (record.full_description?.length ?? 0);
  }
}
const { user, system } = process.cpuUsage(cpuStarted);
const seconds = (performance.now() - started) / 1000;
console.log(JSON.stringify({ seconds, cpuSeconds: (user + system) / 1e6, records, characters }));
