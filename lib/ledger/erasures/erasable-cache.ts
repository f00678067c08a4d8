import type { Ledger } from "../ledger.ts";

/**
 * One cache for each ledger, for anything that holds content, even masked. `letGo` runs before this process acknowledges
 * an erasure, and within seconds of another's.
 */
export function erasableCache<Cache>(
  make: () => Cache,
  letGo: (cache: Cache, erased: ReadonlySet<string>) => void,
): (ledger: Ledger) => Cache {
  const caches = new WeakMap<Ledger, Cache>();
  return ({ whole: ledger }) => {
    if (!caches.has(ledger)) {
      const cache = make();
      caches.set(ledger, cache);
      ledger.erasures.onErasure((erased) => letGo(cache, erased));
    }
    return caches.get(ledger)!;
  };
}
