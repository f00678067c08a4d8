import { join } from "node:path";
import { parseScenario } from "../authoring/scenarios/parse-scenario.ts";
import { versionOf } from "../core/governance/state.ts";
import { readTextFile } from "../importers/text.ts";
import type { Database } from "../ledger/database/database.ts";
import { Keyring } from "../ledger/keys/keyring.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { foundLedger, ledgerIn } from "../ledger/open.ts";
import { packageRoot } from "../ledger/package-root.ts";
import { parsePolicyText } from "../authoring/yaml/load.ts";
import { HoldfastError } from "../core/records/errors.ts";
import { submitMotion } from "../services/motions/propose-motion.ts";
import { Cast } from "./cast.ts";
import { History, HISTORY_MS, SCENARIO_NAMES, type Scenarios } from "./history.ts";
import { demoSigner, makeDemoKeyFolder } from "./keys.ts";

function readExample(name: string): Promise<string> {
  return readTextFile(join(packageRoot(), "examples", "demo", `${name}.yaml`));
}

/** Founds the demo's ledger and plays its history, unless that is done. It refuses any other ledger. */
export async function prepareDemo(database: Database, dataDir: string, onFounding: () => void): Promise<void> {
  const keyring = new Keyring(dataDir);
  const existing = await ledgerIn(database, keyring);
  if (existing) assertIsDemo(existing, dataDir);
  makeDemoKeyFolder(dataDir);
  if (existing) return;

  onFounding();
  const cast = new Cast(dataDir);
  const policy = cast.staff(parsePolicyText(await readExample("policy")));
  const scenarios = await Promise.all(
    SCENARIO_NAMES.map(async (name) => [name, parseScenario(await readExample(name), name)]),
  );
  const today = Date.now();
  const clock = { now: today - HISTORY_MS };
  // Never past the real time, which the ledger could not go back from.
  const ledger = await foundLedger(database, keyring, { policy, clock: () => Math.floor(Math.min(clock.now, today)) });
  await new History(ledger, { cast, clock, scenarios: Object.fromEntries(scenarios) as Scenarios }).play(today);
  await proposeHigherLimit(ledger, cast);
}

/** The demo signs anyone in with a click, so it must never stand before a real ledger. */
function assertIsDemo({ head }: Ledger, dataDir: string): void {
  const founders = Object.entries(versionOf(head.governance, 1).policy.authorities ?? {});
  if (founders.every(([id, { keys }]) => keys[0] === demoSigner(dataDir, id)?.publicKey)) return;
  throw new HoldfastError(
    "conflict",
    `The ledger of ${dataDir} is not a demo. Run it with holdfast serve, or name another folder.`,
  );
}

async function proposeHigherLimit(ledger: Ledger, cast: Cast): Promise<void> {
  const rule = {
    text: "A person approves any refund above 500.",
    forbid: 'touches(effect.call, "payments.refund") && args.amount > 500',
  };
  const last = await ledger.store.record(ledger.head.tree.size - 1);
  await submitMotion(ledger, cast.credential("support-desk"), {
    kind: "amendment",
    title: "Raise the refund limit to 500",
    reason: "Refunds between 200 and 500 keep waiting for a person, and each one so far has been approved.",
    cites: [{ trajectory: last!.record.chain, step: "full-refund" }],
    patch: { rules: { "large-refund": rule } },
  });
}
