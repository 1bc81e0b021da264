import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDate, parseYear } from "./dates.js";

test.each([
  "20160104",
  "20160104.0",
  "2016/1/4",
  "2016-01-04T23:30:00-05:00",
  "2016-01-04 00:00:00.000000000",
  "04jan2016 19:50:37",
  "4-Jan-16",
  "Monday, January 4th, 2016",
  "42373",
  "1451865600000",
])("%s is 4 January 2016", (text) => expect(parseDate(text)).toBe("2016-01-04"));

test.each(["2015-02-29", "1900-02-29", "2016-04-31", "2016-13-01", "13/13/2016", "4 Foo 2016", "2016", "01/04/2016"])(
  "%s is no one date",
  (text) => expect(parseDate(text)).toBeUndefined(),
);

test("a date that reads only one way needs no order, and does not bend to the wrong one", () => {
  expect(["31/01/2016", "1/31/16 0:00", "31.1.2016"].map((text) => parseDate(text))).toEqual(
    Array(3).fill("2016-01-31"),
  );
  expect(parseDate("31/01/2016", "mdy")).toBeUndefined();
});

test("every day comes back from the way that Intl writes it", () => {
  const locales = [
    ["en-US", "mdy", "short"],
    ["en-GB", "dmy", "short"],
    ["de-DE", "dmy", "medium"],
    ["en-US", undefined, "full"],
    ["en-GB", undefined, "medium"],
  ];
  const days = fc.date({ min: new Date("1950-01-01"), max: new Date("2049-12-31"), noInvalidDate: true });
  fc.assert(
    fc.property(days, fc.constantFrom(...locales), (day, [locale, order, dateStyle]) => {
      const text = day.toLocaleDateString(locale, { dateStyle, timeZone: "UTC" });
      expect(parseDate(text, order)).toBe(day.toISOString().slice(0, 10));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each(["2016", "2016.0", "2016-03", "03/2016", "Mar 2016"])("%s gives the year", (text) => {
  expect(parseYear(text)).toBe(2016);
});
