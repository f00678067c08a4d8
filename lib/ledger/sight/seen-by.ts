import type { Ledger } from "../ledger.ts";
import { type Sight, sightOf } from "./sight.ts";

/**
 * The ledger as one person sees it. The projections' queries, `foldChain` and `readStep` give only what is in its
 * `sight`. The store, governance and transactions are not narrowed. Somebody with no limit gets the ledger itself.
 *
 * It is a new object, with symbols of its own, so a cache that is keyed by it or kept on it reaches nobody else.
 */
export function seenBy({ whole }: Ledger, person: string): Ledger {
  return seenWith(whole, sightOf(whole.head.governance, person));
}

export function seenWith({ whole }: Ledger, sight: Sight | undefined): Ledger {
  if (!sight) return whole;
  const view = new Proxy<Record<PropertyKey, unknown>>(
    { sight },
    {
      get(kept: Record<PropertyKey, unknown>, name: PropertyKey): unknown {
        if (typeof name === "symbol" || Object.hasOwn(kept, name)) return kept[name];
        const member: unknown = Reflect.get(whole, name);
        return typeof member === "function" ? member.bind(whole) : member;
      },
    },
  );
  return view as unknown as Ledger;
}
