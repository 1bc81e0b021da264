// A view's address follows the `#`, so it can be shared and is never sent anywhere.
export type Query = Record<string, string | number | readonly string[] | undefined>;

export interface Address {
  parts: string[];
  query: URLSearchParams;
}

export function queryString(query: Query): string {
  const pairs = Object.entries(query).flatMap(([key, values]) =>
    [values ?? []].flat().flatMap((value) => (value === "" ? [] : [[key, String(value)]])),
  );
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
}

export const pathOf = (parts: readonly string[]): string => `/${parts.map(encodeURIComponent).join("/")}`;

export const addressOf = (parts: readonly string[], query: Query = {}): string =>
  `#${pathOf(parts)}${queryString(query)}`;

export function currentAddress(): Address {
  const [path = "", ...query] = location.hash.slice(2).split("?");
  // Unlike decodeURIComponent, this takes a stray "%".
  const decode = (part: string): string => new URLSearchParams(`_=${part}`).get("_")!;
  return { parts: path.split("/").filter(Boolean).map(decode), query: new URLSearchParams(query.join("?")) };
}

/** The current address with some of its query changed. */
export function changed(change: Query): string {
  const { parts, query } = currentAddress();
  return addressOf(parts, { ...Object.fromEntries(query), ...change });
}
