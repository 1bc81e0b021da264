/** The postal code of each US state and of the District of Columbia, by its FIPS number. */
export const STATE_CODES: Readonly<Record<number, string>> = Object.fromEntries(
  `AL AK - AZ AR CA - CO CT DE DC FL GA - HI ID IL IN IA KS KY LA ME MD MA MI MN MS
  MO MT NE NV NH NJ NM NY NC ND OH OK OR PA - RI SC SD TN TX UT VT VA - WA WV WI WY`
    .split(/\s+/)
    .flatMap((code, index) => (code === "-" ? [] : [[index + 1, code]])),
);
