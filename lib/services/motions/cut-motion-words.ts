import { defined } from "../../core/records/json.ts";
import type { MotionText } from "../../core/records/motion.ts";
import type { ResolvedRequest } from "../../gate/schemas/motion.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { parseStep } from "../../ledger/read/parse.ts";
import { firstRowsOf } from "../../ledger/read/scans.ts";
import { ifCorrupt } from "../../ledger/read/store.ts";
import { cutWith } from "../privacy/cut-words.ts";
import { valueFinder } from "../privacy/find-values.ts";
import { mentionedBy } from "./read-words.ts";

/** A motion's words as they are hashed and stored. `agent` is its proposer, unless that is a person. */
export function cutMotionWords(ledger: Ledger, request: ResolvedRequest, agent?: string): Promise<MotionText> {
  const { title, reason, cites } = request;
  const cut = async (): Promise<MotionText> => {
    const mentioned = await mentionedBy(ledger, request, request);
    const trajectories = agent === undefined ? mentioned : await openedBy(ledger, agent, mentioned);
    const finder = await valueFinder(ledger, { trajectories });
    return defined({ title: await cutWith(finder, title), reason: await cutWith(finder, reason), cites });
  };
  // An altered row must not stand in the way of a stop.
  return cut().catch(ifCorrupt(defined({ title, reason, cites })));
}

/**
 * An agent reads its words back, so what was cut would tell it which of its guesses are another agent's values. Those
 * are masked when they are shown, and an erasure destroys the words that quote them.
 */
async function openedBy(ledger: Ledger, agent: string, trajectories: readonly string[]): Promise<string[]> {
  await ledger.currentHead();
  return (await firstRowsOf(ledger, [...trajectories], 1)).flatMap((row) => {
    const step = parseStep(row);
    return typeof step === "object" && (step.caller ?? step.agent) === agent ? [row.chain] : [];
  });
}
