import assert from "node:assert/strict";
import { voteMessage } from "../../../../lib/crypto/messages.ts";
import { openDatabase } from "../../../../lib/ledger/database/open.ts";
import { Keyring } from "../../../../lib/ledger/keyring.ts";
import { foundLedger } from "../../../../lib/ledger/open.ts";
import { stepSchema } from "../../../../lib/records/schemas/step.ts";
import { castVote } from "../../../../lib/services/cast-vote.ts";
import { submitMotion } from "../../../../lib/services/propose-motion.ts";
import { readMotion } from "../../../../lib/services/read-motion.ts";
import { submitStep } from "../../../../lib/services/submit-step.ts";
import { credentialOf } from "../../../support/ledger.ts";
import { writeGateKeys } from "../story.ts";
import { POLICY, VOTERS } from "./policy.ts";

export const tool = (name, args = {}) => ({ type: "tool", name, args });
export const shell = (command) => ({ type: "shell", command });
export const READ = { type: "file.read", path: "README.md" };

/** Founds a ledger on 1 April 2026, and gives the ways to add to it. */
export async function startNarrator(dataDir) {
  let now = Date.parse("2026-04-01T09:00:00Z");
  writeGateKeys(dataDir);
  const founding = { policy: POLICY, clock: () => (now += 100) };
  const ledger = await foundLedger(await openDatabase({ dataDir }), new Keyring(dataDir), founding);
  /** The ids of motions, by the names that the tests know them by. */
  const motions = {};

  /** Gives the function that takes a step in the new trajectory. An `agent` in its fields is a helper of `caller`. */
  async function open(trajectory, task = {}, caller = "builder") {
    let state;
    async function act(id, action, fields = {}) {
      const step = { id, agent: caller, trajectory, action, state, ...fields };
      stepSchema.parse(step);
      const decision = await submitStep(ledger, credentialOf(caller), step);
      state = decision.state;
      if (decision.motion && trajectory !== "loop") motions[`${trajectory}/${id}`] = decision.motion;
      return decision;
    }
    await act("task", { type: "task", goal: "Do the work.", ...task });
    return act;
  }

  async function propose(name, request, person = "noor") {
    const { motion, isNew } = await submitMotion(ledger, { person }, { title: name, reason: "A test.", ...request });
    assert(isNew, name);
    motions[name] = motion.id;
  }

  async function vote(name, choice, ...authorities) {
    const { id, digest } = (await readMotion(ledger, motions[name])).answer;
    for (const authority of authorities) {
      const signature = VOTERS[authority].sign(voteMessage(digest, choice));
      await castVote(ledger, id, { authority, vote: choice, signature });
    }
  }

  async function ratify(name, request, voters = ["ben", "dee"]) {
    await propose(name, request);
    await vote(name, "approve", ...voters);
  }

  return { ledger, motions, open, propose, vote, ratify, wait: (milliseconds) => (now += milliseconds) };
}
