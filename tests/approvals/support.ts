import { expect, onTestFinished } from "vitest";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { standingOffer } from "../../lib/core/governance/standing-terms.ts";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { answerOf } from "../exceptions/support.ts";
import { ballotOf, foundTestLedger, POLICY, SIGNERS } from "../support/ledger.ts";
import { collect, verifyLines } from "../support/verify.ts";
import { verifyIndependently } from "../verify/independent/bundle.ts";

export const DAY = 86_400_000;
export const SHOP = "github.com/acme/shop";
export const START = Date.now();
const people = ["noor", "omar", "dev", "rita", "temp", "ada's other"];
export const KEYS = {
  ...SIGNERS,
  ...Object.fromEntries(people.map((id) => [id, signerFromPem(generatePrivateKeyPem())])),
};
const person = (id, access, rest) => ({ access, keys: [KEYS[id].publicKey], ...rest });
const asks = (forbid, rest) => ({ kind: "escalation", forbid, ...rest });

/** Dev, a viewer, owns `planner`, and Omar, an approver, owns `worker`. Temp leaves after ten days. */
export const SECTIONS = {
  people: {
    noor: person("noor", "approver"),
    omar: person("omar", "approver"),
    dev: person("dev", "viewer"),
    rita: person("rita", "reviewer"),
    temp: person("temp", "approver", { until: new Date(START + 10 * DAY).toJSON() }),
    ada: person("ada's other", "approver"),
  },
  roles: { lead: { ...POLICY.roles.lead, ownerApproves: true } },
  agents: {
    ...POLICY.agents,
    planner: { ...POLICY.agents.planner, owner: "dev" },
    worker: { ...POLICY.agents.worker, owner: "omar", opensTasks: true },
  },
  rules: {
    secrets: { forbid: { read: [".env"], named: true } },
    ci: asks({ write: ["ci/**"] }),
    work: asks({ run: ["git push --force", "git push --delete"] }, { ownerApproves: true }),
    refunds: asks(
      { call: ["refund"], arg: "amount", above: 500 },
      { approvals: 2, approvers: ["noor", "omar", "ben"] },
    ),
    migrations: POLICY.rules.migrations,
  },
};

export const shell = (command, rest) => ({ type: "shell", command, workspace: "/srv/shop", ...rest });
export const refund = (amount) => ({ type: "tool", name: "refund", args: { amount } });

export async function teamLedger(location, sections = {}) {
  const clock = { now: START };
  const ledger = await foundTestLedger(location, { ...SECTIONS, ...sections }, { clock: () => clock.now });
  onTestFinished(() => ledger.close());
  return { ledger, clock };
}

/** `reach` gives terms for as long as they may be, and `standing` changes them. A `reason` makes it a no. */
export async function answer(ledger, id, who, { reach, standing, reason, vote, key = who } = {}) {
  const motion = await answerOf(ledger, id);
  const { similar = "anything", project = "any", latest } = standingOffer(motion) ?? {};
  const until = latest?.[reach] ?? new Date(ledger.now + DAY).toJSON();
  const terms = reach && { reach, similar, until, ...(reach === "project" && { project }), ...standing };
  const choice = vote ?? (reason ? "reject" : "approve");
  return castVote(ledger, id, ballotOf(who, motion, choice, { standing: terms, reason }, KEYS[key]));
}

/** Asks, has it approved ahead, and spends the approval of the action itself. Gives the approval's id. */
export async function approveAhead(ledger, act, action, reach, signers = ["dev"]) {
  const { motion } = await act(action);
  for (const who of signers) await answer(ledger, motion, who, { reach });
  expect(await act(action, { exception: motion })).toMatchObject({ verdict: "admit" });
  return motion;
}

export async function linesOf(ledger, asked) {
  return (await collect((await readBundle(ledger, { asked, content: true })).lines)).map((line) => JSON.parse(line));
}

/** Whether Holdfast's verifier, and the one that shares no code with it, accept a bundle. */
export async function verdictsOn(ledger, asked) {
  const [lines, key] = [await linesOf(ledger, asked), verifierKeyOf(ledger.head.governance)];
  const { failures } = await verifyLines(
    lines.map((line) => JSON.stringify(line)),
    { key },
  );
  let second = "ok";
  try {
    verifyIndependently(lines, key);
  } catch (error) {
    second = error.message;
  }
  return [failures.map(({ message }) => message).join(" ") || "ok", second];
}

export const expectSound = async (ledger, asked) => expect(await verdictsOn(ledger, asked)).toEqual(["ok", "ok"]);
