import { createHash } from "node:crypto";
import { readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { tableFromArrays, tableToIPC, utf8 } from "@uwdata/flechette";
import { pack } from "tar-stream";
import { describe, expect, test } from "vitest";
import { fetchHupd, fetchPatex, fetchUspto, setup } from "../src/index.js";
import { jsonLines, runCommand } from "./support/command.js";
import { temporaryFolder } from "./support/folders.js";
import { workspaceWith } from "./support/generated.js";
import { PORTAL_KEY, sendFile, serve, servePortal } from "./support/servers.js";
import { applicationXml, zipOf } from "./support/uspto.js";

const states = ({ files }) => files.map(({ path, state }) => `${basename(path)} ${state}`);
const exported = async (workspace) => jsonLines((await runCommand(["-w", workspace, "export"])).stdout);

async function yearArchive(year) {
  const archive = pack();
  for (const [index, main_ipcr_label] of ["G06F1730", "A01B100"].entries()) {
    const number = `1${year}00${index}`;
    const record = { application_number: number, filing_date: `${year}0104`, main_ipcr_label, abstract: "A rotor." };
    archive.entry({ name: `${year}/${number}.json` }, JSON.stringify(record));
  }
  archive.finalize();
  return gzipSync(await buffer(archive));
}

/** The hub, which states a large file's size and checksum on a redirect to its store. */
async function serveHub(statedSize?) {
  const columns = { application_number: ["12016000"], filing_date: ["2016-01-04"], examiner_art_unit: ["2161"] };
  const types = { application_number: utf8(), filing_date: utf8(), examiner_art_unit: utf8() };
  const feather = Buffer.from(tableToIPC(tableFromArrays(columns, { types }), { format: "file" }));
  const files = {
    "/data/2015.tar.gz": await yearArchive(2015),
    "/data/2016.tar.gz": await yearArchive(2016),
    "/data/sample-jan-2016.tar.gz": await yearArchive(2016),
    "/hupd_metadata_jan16_2022-02-22.feather": feather,
    "/hupd_metadata_2022-02-22.feather": feather,
  };
  const store = await serve((request, response) => sendFile(request, response, files[request.path]));
  const hub = await serve(({ path }, response) => {
    const file = path.replace("/datasets/HUPD/hupd/resolve/main", "");
    if (!files[file]) return response.writeHead(404).end();
    const etag = `"${createHash("sha256").update(files[file]).digest("hex")}"`;
    const size = statedSize ?? files[file].length;
    response.writeHead(302, { location: store.url + file, "x-linked-size": size, "x-linked-etag": etag }).end();
  });
  return { hub, store, options: { baseUrl: hub.url, workspace: temporaryFolder() } };
}

test("setup says what it costs, asks, and then fetches only its field", async () => {
  const { store, options } = await serveHub();
  const field = { ...options, cohort: { classes: ["G06F"], filed: "2015..2016" } };
  const { plan } = await setup({ ...field, dryRun: true });
  expect(plan.summary).toMatch(/downloads [\d.]+ k?B .* of disk, and takes roughly/);
  await expect(setup({ ...field, confirm: async () => false })).rejects.toMatchObject({ code: "cancelled" });
  expect(store.requests).toEqual([]);
  // Two applications without outcomes train nothing.
  expect(await setup(field)).toMatchObject({ indexed: 2, models: { acceptance: { unavailable: expect.any(String) } } });
});

describe("fetch hupd", () => {
  test("says the size first, imports the sample with its metadata, and then needs no network", async () => {
    const { hub, store, options } = await serveHub();
    const args = ["-w", options.workspace, "fetch", "hupd", "--sample", "--import"];
    const { code, stdout, stderr } = await runCommand(args, { HF_ENDPOINT: hub.url, HF_TOKEN: "hf_secret" });
    expect(stderr).toMatch(/2 files to download, [\d.]+ k?B\. That needs about [\d.]+ k?B of disk, and .* is free/);
    expect([code, stdout]).toEqual([0, expect.stringContaining("The corpus has 2 applications")]);
    expect((await exported(options.workspace))[0]).toMatchObject({ abstract: "A rotor.", examiner_art_unit: "2161" });
    expect(hub.requests[0].headers.authorization).toBe("Bearer hf_secret");
    expect(JSON.stringify(store.requests) + stdout + stderr).not.toContain("hf_secret");

    const asked = hub.requests.length;
    expect(await fetchHupd({ ...options, sample: true, import: true })).toMatchObject({
      downloadBytes: 0,
      import: { added: 0 },
    });
    expect(hub.requests).toHaveLength(asked);
  });

  test("imports a cohort a year at a time, keeps no archive, and remembers the years for as long as the corpus has them", async () => {
    const { store, options } = await serveHub();
    const run = (filed, more = {}) =>
      fetchHupd({ ...options, cohort: { classes: ["G06F17/30"], filed }, import: true, ...more });
    expect(states(await run("2015"))).toEqual(["2015.tar.gz discarded"]);
    expect(states(await run("2015..2016"))).toEqual(["2015.tar.gz imported", "2016.tar.gz discarded"]);
    expect(store.requests).toHaveLength(2);
    expect((await exported(options.workspace)).map(({ id }) => id)).toEqual(["12015000", "12016000"]);
    expect(readdirSync(join(options.workspace, "downloads"), { recursive: true }).join()).not.toContain(".tar");

    expect(states(await run("2015", { again: true }))).toEqual(["2015.tar.gz discarded"]);
    rmSync(join(options.workspace, "corpus"), { recursive: true });
    expect((await run("2015..2016")).import).toMatchObject({ files: 2, records: 2, outsideCohort: 2, added: 2 });
  });

  test("deletes no archive that was fetched to be kept, and fetches the metadata that an art unit needs", async () => {
    const { options } = await serveHub();
    await fetchHupd({ ...options, cohort: { filed: "2016" } });
    const report = await fetchHupd({ ...options, cohort: { filed: "2016", artUnits: ["2161"] }, import: true });
    expect(states(report)).toEqual(["hupd_metadata_2022-02-22.feather downloaded", "2016.tar.gz present"]);
    expect(await exported(options.workspace)).toMatchObject([{ id: "12016000", abstract: "A rotor." }]);
  });

  test("a dry run writes nothing, and a download larger than the disk does not start", async () => {
    const { store, options } = await serveHub(1e15);
    const plan = await fetchHupd({ ...options, metadata: true, dryRun: true });
    expect(plan).toMatchObject({ files: [{ state: "planned" }], downloadBytes: 1e15, diskBytes: 1e15 });
    expect(readdirSync(options.workspace)).toEqual([]);
    await expect(fetchHupd({ ...options, metadata: true })).rejects.toMatchObject({ code: "storage" });
    expect(store.requests).toEqual([]);
  });

  test.each([
    [{ sample: true, metadata: true }, "not both"],
    [{ cohort: { classes: ["G06F"] } }, "Add --import"],
    [{ cohort: { classes: ["rotors"] }, import: true }, "not a class code"],
    [{ cohort: { filed: "2020.." } }, "from 2004 to 2018"],
  ])("refuses %j before any request", async (request, message) => {
    const { hub, options } = await serveHub();
    await expect(fetchHupd({ ...options, ...request })).rejects.toThrow(message);
    expect(hub.requests).toEqual([]);
  });
});

/** A product's list, two files to a page. */
const productReply = (files) => (query) => {
  const fileDataBag = Object.entries(files).map(([path, bytes]) => ({
    fileName: basename(path),
    fileSize: bytes.length,
    fileDownloadURI: `https://api.uspto.gov/api/v1/datasets/products/files${path}`,
  }));
  return { bulkDataProductBag: [{ productFileBag: { fileDataBag: fileDataBag.splice(query.offset ?? 0, 2) } }] };
};

describe("fetch uspto", () => {
  const week = (number) => zipOf({ "week.xml": applicationXml({ number }) });
  const weeks = {
    "/APPXML/2024/ipa240111_r1.zip": week("14000003"),
    "/APPXML/2024/ipa240111.zip": week("14000002"),
    "/APPXML/2024/ipa240104.zip": week("14000001"),
    "/APPXML/2024/ipa240201.zip": week("14000004"),
    "/APPXML/2024/application.dtd": Buffer.from("dtd"),
  };

  test("takes the weeks in range, a reissue in place of its original, once, at the portal's pace", async () => {
    const { portal, store, connection } = await servePortal(
      { "/datasets/products/APPXML": productReply(weeks) },
      weeks,
    );
    const waits = [];
    const options = {
      ...connection,
      workspace: temporaryFolder(),
      from: "2024",
      to: "2024-01",
      wait: async (ms) => void waits.push(ms),
    };
    expect(states(await fetchUspto(options))).toEqual(["ipa240104.zip downloaded", "ipa240111_r1.zip downloaded"]);
    expect(portal.requests[0].query).toMatchObject({ fileDataFromDate: "2024-01-01", fileDataToDate: "2024-01-31" });
    expect(waits).toEqual([250, 250, 250, 2000, 2000]);
    await fetchUspto({ ...options, import: true });
    expect((await exported(options.workspace)).map(({ id }) => id)).toEqual(["14000001", "14000003"]);
    expect(store.requests.map(({ headers }) => headers["x-api-key"])).toEqual([undefined, undefined]);
  });

  test("gets an application's text once, and its status each time", async () => {
    const wrapper = {
      applicationMetaData: {
        applicationStatusCode: 30,
        applicationStatusDate: "2015-01-01",
        examinerNameText: "LAST, FIRST",
      },
      pgpubDocumentMetaData: { fileLocationURI: "https://api.uspto.gov/api/v1/datasets/products/files/a.xml" },
      eventDataBag: [{ eventCode: "DOCK", eventDate: "2015-01-01" }],
    };
    const replies = { "/patent/applications/14000001": { patentFileWrapperDataBag: [wrapper] } };
    const { store, connection } = await servePortal(replies, { "/a.xml": Buffer.from(applicationXml()) });
    const options = { ...connection, workspace: temporaryFolder(), import: true };
    expect((await fetchUspto({ ...options, applications: ["14/000,001", "14000009"] })).notFound).toEqual(["14000009"]);
    expect(await exported(options.workspace)).toMatchObject([
      { abstract: "A rotor.", decision: "PENDING", examiner_name_last: "LAST" },
    ]);

    Object.assign(wrapper.applicationMetaData, { applicationStatusCode: 161, applicationStatusDate: "2017-01-01" });
    wrapper.eventDataBag.push({ eventCode: "CTNF", eventDate: "2016-01-01" });
    await fetchUspto({ ...options, cohort: { ids: ["14000001"] } });
    expect(await exported(options.workspace)).toMatchObject([{ abstract: "A rotor.", decision: "REJECTED" }]);
    expect(store.requests).toHaveLength(1);
  });

  test("believes the portal before PatEx where their statuses are of one day", async () => {
    const applicationMetaData = {
      applicationStatusCode: 150,
      applicationStatusDate: "2017-01-01",
      groupArtUnitNumber: "2161",
    };
    const { connection } = await servePortal({
      "/patent/applications/14000001": { patentFileWrapperDataBag: [{ applicationMetaData }] },
    });
    const workspace = await workspaceWith([
      {
        application_number: "14000001",
        invention_title: "Rotor",
        appl_status_code: 150,
        appl_status_date: "2017-01-01",
        examiner_art_unit: "1700",
      },
    ]);
    await fetchUspto({ ...connection, workspace, applications: ["14000001"], import: true });
    expect(await exported(workspace)).toMatchObject([{ examiner_art_unit: "2161" }]);
  });

  test("skips no week when every page also lists the product's documents", async () => {
    const entry = (fileName, fileTypeText) => ({
      fileName,
      fileTypeText,
      fileSize: 1,
      fileDownloadURI: `https://api.uspto.gov/api/v1/${fileName}`,
    });
    const names = ["04", "11", "18", "25"].map((day) => `ipa2401${day}.zip`);
    const pageAt = ({ offset = 0 }) => {
      const fileDataBag = [
        entry("a.dtd", "Document"),
        ...names.slice(offset, Number(offset) + 2).map((name) => entry(name, "Data")),
      ];
      return { bulkDataProductBag: [{ productFileBag: { fileDataBag } }] };
    };
    const { connection } = await servePortal({ "/datasets/products/APPXML": pageAt });
    const report = await fetchUspto({
      ...connection,
      workspace: temporaryFolder(),
      from: "2024",
      to: "2024",
      dryRun: true,
    });
    expect(states(report)).toEqual(names.map((name) => `${name} planned`));
  });

  test("asks for a rationed file five times at most, however it fails", async () => {
    const { portal, connection } = await servePortal({ "/datasets/products/APPXML": productReply(weeks) }, weeks);
    let asked = 0;
    const failing = async (url, init) => {
      if (String(url).startsWith(portal.url)) return fetch(url, init);
      return ++asked % 4 ? new Response(null, { status: 403 }) : new Response("x");
    };
    const options = { ...connection, fetch: failing, workspace: temporaryFolder(), from: "2024-02", to: "2024-02" };
    await expect(fetchUspto(options)).rejects.toThrow("failed 5 times");
    expect(asked).toBe(5);
  });

  test("keeps the status of an application whose XML is missing", async () => {
    const pgpubDocumentMetaData = { fileLocationURI: "https://api.uspto.gov/api/v1/datasets/products/files/a.xml" };
    const patentFileWrapperDataBag = [{ applicationMetaData: { applicationStatusCode: 150 }, pgpubDocumentMetaData }];
    const { connection } = await servePortal({ "/patent/applications/14000001": { patentFileWrapperDataBag } });
    const events = [];
    const options = { ...connection, workspace: temporaryFolder(), onProgress: (event) => events.push(event) };
    expect((await fetchUspto({ ...options, applications: ["14000001"], import: true })).import.added).toBe(1);
    expect(events).toContainEqual({ type: "warning", message: expect.stringContaining("14000001.xml: ") });
  });

  test.each([
    [["--from", "2024"], "", 2, "put it in USPTO_API_KEY"],
    [["--from", "2024"], "a-wrong-key", 1, "(HTTP 403). Check the key in USPTO_API_KEY."],
    [["--from", "2024"], PORTAL_KEY, 1, "no weekly file from 2024-01-01"],
    [["--from", "03/04/2024"], PORTAL_KEY, 2, "is not a year, a month or a day"],
    [["../14000001x"], PORTAL_KEY, 2, "is not a US application number"],
    [["14000001", "--to", "2024"], PORTAL_KEY, 2, "Give either"],
  ])("%j with the key %j fails in one line", async (args, key, exitCode, message) => {
    const { portal } = await servePortal({});
    const env = { USPTO_API_URL: portal.url, USPTO_API_KEY: key };
    const { code, stderr } = await runCommand(["-w", temporaryFolder(), "fetch", "uspto", ...args], env);
    expect([code, stderr.trim().split("\n")]).toEqual([exitCode, [expect.stringContaining(message)]]);
    expect(stderr).not.toMatch(/-key/);
  });
});

test("fetch patex takes the newest release's CSV tables", async () => {
  const tables = {
    application_data: "application_number,filing_date,appl_status_desc\n14000001,2014-01-06,Patented Case\n",
    continuity_parents: "application_number,parent_application_number,continuation_type\n14000001,13000001,CON\n",
    transactions: "application_number,event_code,recorded_date\n14000001,CTNF,2015-01-01\n",
  };
  const files = {
    "/ECOPAIR/2021/application_data.csv.zip": zipOf({}),
    "/ECOPAIR/2022/application_data.dta.zip": zipOf({}),
  };
  for (const [name, csv] of Object.entries(tables))
    files[`/ECOPAIR/2022/${name}.csv.zip`] = zipOf({ [`${name}.csv`]: csv });
  const { connection } = await servePortal({ "/datasets/products/ECOPAIR": productReply(files) }, files);
  const options = { ...connection, workspace: temporaryFolder() };
  expect((await fetchPatex({ ...options, transactions: false, dryRun: true })).files).toHaveLength(2);
  await fetchPatex({ ...options, import: true });
  expect(await exported(options.workspace)).toMatchObject([{ id: "14000001", decision: "CONT-ACCEPTED" }]);
  await expect(fetchPatex({ ...options, release: 2019 })).rejects.toThrow("Choose a --release from: 2021, 2022.");
});
