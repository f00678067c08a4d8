import { LRUCache } from "lru-cache";

const MOST_ENTRIES = 8192;
const MOST_CHARACTERS = 1 << 20;
const LONGEST_KEY = 1 << 15;

/** Remembers a pure function of a text. Agents choose the texts, so both their number and their length are capped. */
export function cached<Value extends object>(compute: (text: string) => Value): (text: string) => Value {
  const cache = new LRUCache<string, Value>({
    max: MOST_ENTRIES,
    maxSize: MOST_CHARACTERS,
    maxEntrySize: LONGEST_KEY,
    sizeCalculation: (_value: Value, text: string): number => text.length + 1,
  });
  return (text: string): Value => {
    let value = cache.get(text);
    if (value === undefined) cache.set(text, (value = compute(text)));
    return value;
  };
}
