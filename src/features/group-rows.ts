/** The row numbers that share each key, in order of first appearance. Rows whose key is null are left out. */
export function groupRows<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key | null): Map<Key, number[]> {
  const groups = new Map<Key, number[]>();
  items.forEach((item, row) => {
    const key = keyOf(item);
    if (key === null) return;
    const rows = groups.get(key);
    if (rows) rows.push(row);
    else groups.set(key, [row]);
  });
  return groups;
}
