import { expect, test } from "vitest";
import {
  idCandidates,
  parseApplicationNumber,
  parsePatentNumber,
  parsePublicationNumber,
  recordId,
} from "./numbers.js";

test.each([
  ["14/123,456", "14123456"],
  ["US14123456", "14123456"],
  ["US 201414123456 A", "14123456"],
  ["14123456.0", "14123456"],
  ["9876543", "09876543"],
  ["PCT/US99/13050", "PCT/US99/13050"],
  ["PCT/US1999/013050", "PCT/US99/13050"],
  ["PCT/US20/12345", "PCT/US20/12345"],
  ["PCT/US2020/012345", "PCT/US20/12345"],
  ["PCT/CN2019/123456", "PCT/CN19/123456"],
  ["US 65784810 A", undefined],
  ["US20110002889", undefined],
  ["123", undefined],
])("application number %s is %s", (text, number) => expect(parseApplicationNumber(text)).toBe(number));

test.each(["US 2011/0002889 A1", "US-2011002889-A1", "US20110002889A1-20110106", "20110002889", "us20110002889a1"])(
  "%s is one publication",
  (text) => expect(parsePublicationNumber(text)).toBe("US20110002889A1"),
);

test("a republication, a patent and another office's number are not that publication", () => {
  expect(parsePublicationNumber("US20110002889A2")).toBe("US20110002889A2");
  expect(parsePublicationNumber("US10918535B2")).toBeUndefined();
  expect(parsePublicationNumber("WO2011002889A1")).toBeUndefined();
});

test.each([
  ["US 10,918,535 B2", "10918535"],
  ["07069843", "7069843"],
  ["7069843.0", "7069843"],
  ["USD0654321S1", "D654321"],
  ["RE45,123", "RE45123"],
  ["EP2278034B1", undefined],
])("patent number %s is %s", (text, number) => expect(parsePatentNumber(text)).toBe(number));

test("an id is the best number that a record has", () => {
  const own = { id: "row-1" };
  const patent = { ...own, patent_number: "10918535" };
  const publication = { ...patent, publication_number: "US20110002889A1" };
  const records = [{}, own, patent, publication, { ...publication, application_number: "14123456" }];
  expect(records.map(recordId)).toEqual([undefined, "row-1", "US10918535", "US20110002889A1", "14123456"]);
});

test("what a user types may mean several ids", () => {
  expect(idCandidates("10918535")).toEqual(["10918535", "US10918535"]);
  expect(idCandidates("14/123,456")).toEqual(["14/123,456", "14123456"]);
  expect(idCandidates("14123456.json")).toEqual(["14123456.json", "14123456"]);
  expect(idCandidates("US 2011/0002889 A1")).toContain("US20110002889A1");
  expect(idCandidates(" case-7 ")).toEqual(["case-7"]);
});
