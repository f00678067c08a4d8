export function groupedBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}

/** Each group's first item, then each one's second, and so on. Wherever it is cut, no group has crowded out another. */
export function roundRobin<Item>(groups: Iterable<readonly Item[]>): Item[] {
  return [...groups]
    .flatMap((group) => group.map((item, round) => ({ item, round })))
    .sort((first, second) => first.round - second.round)
    .map(({ item }) => item);
}
