import { expect } from "vitest";
import { followClock } from "../../lib/ledger/integrity/trusted-time.ts";
import { erasuresAmong } from "../../lib/ledger/read/erasures.ts";
import { expireDue } from "../../lib/services/retention/expire-due.ts";
import { placeHold } from "../../lib/services/retention/place-hold.ts";
import { verdictsOn } from "../approvals/support.ts";
import { openWriter } from "../ledger/writers.ts";
import { foundTestLedger } from "../support/ledger.ts";

export const DAY = 86_400_000;

/** A ledger with a clock of its own. `pass` moves that as a running server sees it: a few days at a time. */
export async function begin(location, retention, sections = {}) {
  const time = { now: Date.UTC(2030, 0, 1) };
  const options = { clock: () => time.now };
  await (await foundTestLedger(location, { retention, ...sections }, options)).close();
  const restart = (at = location) => openWriter(at, options);
  const gate = await restart();
  const follow = (ledger = gate.ledger) => followClock(ledger, ledger.head.time);
  await follow();
  async function pass(days) {
    for (let left = days * DAY; left > 0; left -= 5 * DAY) {
      time.now += Math.min(left, 5 * DAY);
      await follow();
    }
  }
  const hold = (target, person = "noor", reason = "A dispute.") => placeHold(gate.ledger, person, { target, reason });
  return { ...gate, time, pass, follow, restart, hold };
}

/** Runs the job's rounds until nothing is due, and gives how many trajectories they erased. */
export async function sweep(ledger) {
  let [erased, round] = [0, { after: -1, next: 0 }];
  while (round.next <= ledger.now) {
    round = await expireDue(ledger, round.after);
    erased += round.erased;
  }
  return erased;
}

export async function erasedAmong(ledger, ids) {
  await ledger.currentHead();
  const erasures = await erasuresAmong(ledger, ids);
  return ids.filter((id) => erasures.has(id));
}

export async function expectSound(ledger, asked) {
  expect(await verdictsOn(ledger, asked)).toEqual(["ok", "ok"]);
}
