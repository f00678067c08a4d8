import { ZERO_HASH } from "../../core/crypto/hash.ts";
import { proposeLostExpiry } from "../../core/transitions/expiry.ts";
import { emptyLoadedTrajectory } from "../cache/loaded-trajectory.ts";
import type { Ledger } from "../ledger.ts";
import { unseal } from "../read/store.ts";

const AT_ONCE = 500;

/**
 * Records again the expiries that a halted ledger lost. Only each chain's end is read: after a restore its content is
 * gone already, so it could not be folded. A crash leaves the rest to the next opening.
 */
export async function expireAgain(ledger: Ledger, ids: readonly string[], texts: readonly number[]): Promise<void> {
  for (let from = 0; from < ids.length; from += AT_ONCE) {
    const some = ids.slice(from, from + AT_ONCE);
    await ledger.transact(async (attempt) => {
      await attempt.flush();
      const ends = (await attempt.store.lastOfChains(some, attempt.committedSize)).map(unseal);
      const roots = new Map(ends.map(({ record, root }) => [record.chain, root]));
      await attempt.readErasures(some);
      attempt.stage((stage) => {
        for (const id of some.filter((one) => !stage.isErased(one))) {
          const loaded = emptyLoadedTrajectory(id);
          loaded.trajectory.root = roots.get(id) ?? ZERO_HASH;
          const state = { governance: stage.governance, trajectory: loaded.trajectory };
          stage.expire(loaded, proposeLostExpiry(state, stage.place(loaded)));
        }
        if (from === 0) stage.destroy(texts);
      });
    });
  }
}
