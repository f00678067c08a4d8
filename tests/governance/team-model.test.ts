// Approvers, owners and enrolled laptops act together on a real ledger. What they may get is worked out here again.
import fc from "fast-check";
import { expect, it } from "vitest";
import { isHoldfastError } from "../../lib/core/records/errors.ts";
import { authenticate } from "../../lib/services/agents/authenticate.ts";
import { retractApproval } from "../../lib/services/approvals/retract-approval.ts";
import { confirmLogin } from "../../lib/services/enrolment/answer-login.ts";
import { endAgent } from "../../lib/services/enrolment/end-agent.ts";
import { offerLogin } from "../../lib/services/enrolment/offer-login.ts";
import { renewCredential } from "../../lib/services/enrolment/renew-credential.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { answer, DAY, expectSound, KEYS, refund, shell, START, teamLedger } from "../approvals/support.ts";
import { confirmationOf, newLaptop, renewalOf, signedBy, start } from "../enrolment/support.ts";
import { write } from "../projections/traffic.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { ballotOf, tokenOf } from "../support/ledger.ts";
import { amendment } from "./chamber.ts";

const APPROVERS = ["noor", "omar", "temp", "ada"];
const PEOPLE = [...APPROVERS, "dev", "rita"];
/** Ben is one authority of the two that it takes. Ada is one too, but signs here with her approver's key. */
const keyOf = (who) => (who === "ada" ? "ada's other" : who);

const ANYONE = [...APPROVERS, "ben", "cy"];
const ASKING = [
  { kind: "test", action: shell("mise test"), may: ANYONE, ownerMay: true },
  { kind: "test", action: shell("mise test --watch"), may: ANYONE, ownerMay: true },
  { kind: "push", action: shell("git push --force"), may: ANYONE, ownerMay: true },
  { kind: "ci", action: write("ci/build.yml"), may: ANYONE },
  { kind: "refund", action: refund(600), may: ["noor", "omar", "ben"], needed: 2 },
];
const FORBIDDEN = ["cat .env", "mise test && cat .env", "mise test < .env", "git push --force; cat .env"].map(shell);

const BODIES = [
  amendment({ rules: { secrets: null } }),
  amendment({ rules: { secrets: { kind: "escalation", ownerApproves: true } } }),
  amendment({ people: { dev: { access: "approver" } } }),
  amendment({ people: { rita: { keys: [KEYS.rita.publicKey, newLaptop().held.key] } } }),
  amendment({ enrolment: { lead: { most: 50 } } }),
  amendment({ ratification: { quorum: 1, selfApproval: true } }),
  { kind: "revocation", target: { rule: "secrets" } },
];

function plans(voters) {
  const [on, who] = [fc.nat(3), fc.constantFrom(...voters)];
  const reach = fc.constantFrom(undefined, "trajectory", "project", "project");
  const [yes, no] = [fc.record({ who, reach }), fc.record({ who, reason: fc.constant("No.") })];
  const votes = fc.array(fc.oneof({ weight: 7, arbitrary: yes }, no), { minLength: 1, maxLength: 4 });
  const weighted = (weight, move, parts) => ({ weight, arbitrary: fc.record({ move: fc.constant(move), ...parts }) });
  const turn = fc.oneof(
    weighted(12, "ask", { on, asked: fc.constantFrom(...ASKING), votes }),
    weighted(6, "offend", { on, action: fc.constantFrom(...FORBIDDEN), naming: fc.nat(3) }),
    weighted(4, "open", { on, project: fc.constantFrom("shop", "shop", "bank", undefined) }),
    weighted(3, "propose", { on, by: fc.option(who), body: fc.constantFrom(...BODIES), reach }),
    weighted(2, "enrol", { who }),
    weighted(1, "rotate", { on }),
    weighted(1, "end", { on, who }),
    weighted(2, "retract", { on, who }),
    weighted(1, "wait", { days: fc.constantFrom(1, 4, 11) }),
  );
  return fc.array(turn, { minLength: 70, maxLength: 70 });
}

/** The latest come first, so that a move mostly builds on the one before. */
const pick = (list, on) => list.at(-1 - (on % list.length));
const unlessRefused = (promise) =>
  promise.catch((error) => (isHoldfastError(error) ? undefined : Promise.reject(error)));

function isApprovedBy(votes, { asked, run: { agent } }) {
  const may = (who) => (who === agent.owner ? asked.ownerMay || who === "ben" : asked.may.includes(who));
  return new Set(votes.map(({ who }) => who).filter(may)).size >= (asked.needed ?? 1);
}

function reaches(request, run, now) {
  const { votes, opened, isRetracted } = request;
  const days = votes.some(({ reach }) => reach === "trajectory") ? 7 : 90;
  const signers = votes.filter(({ who }) => who !== "temp" || now < START + 10 * DAY);
  if (isRetracted || votes.some(({ reach }) => !reach) || now >= opened + days * DAY) return false;
  if (!isApprovedBy(signers, request)) return false;
  const isSameWork =
    request.run.agent === run.agent && run.project !== undefined && request.run.project === run.project;
  return days === 7 ? request.run === run : isSameWork;
}

async function play(location, voters, plan, seen) {
  const { ledger, clock } = await teamLedger(location, { enrolment: { lead: { who: "everyone", most: 2 } } });
  const founded = ledger.head.governance.policy;
  const agents = [
    { agent: "worker", as: "worker", owner: "omar" },
    { agent: "planner", as: "planner", owner: "dev" },
  ];
  const [runs, requests] = [[], []];
  let steps = 0;

  async function send(run, action, fields) {
    const { agent, trajectory, state } = run;
    const step = { id: `s${++steps}`, agent: agent.agent, trajectory, state, action, ...fields };
    const credential = await authenticate(ledger, tokenOf(agent.as));
    const decision = await submitStep(ledger, credential, agent.signer ? signedBy(agent, step) : step);
    run.state = decision.state;
    return decision;
  }

  /** An action that asks goes through only where the right people signed for it. */
  async function attempt(run, asked) {
    const own = requests.filter((one) => one.run === run && one.asked === asked);
    const decision = await send(run, asked.action, { exception: own.at(-1)?.id });
    if (own.some(({ isRefused }) => isRefused)) {
      expect(decision.verdict).toBe("block");
      seen.add("a no holds");
    }
    if (decision.verdict !== "admit") return decision;
    const once = own.find((one) => !one.isSpent && isApprovedBy(one.votes, one));
    const ahead = requests.find(({ id }) => id === decision.standing);
    if (ahead) {
      expect([ahead.asked.kind, reaches(ahead, run, clock.now)]).toEqual([asked.kind, true]);
      seen.add(ahead.run === run ? "approved ahead" : "approved for the project");
      if (run.agent.signer) seen.add("a laptop was approved ahead");
    } else {
      expect(once).toBeDefined();
      once.isSpent = true;
      seen.add(`approved by ${asked.needed ?? 1}`);
    }
    return decision;
  }

  const moves = {
    async open({ on, project }) {
      const run = { agent: pick(agents, on), trajectory: `t${++steps}`, project };
      const { verdict } = await send(run, { type: "task", goal: "Do the work.", ...(project && { project }) });
      if (verdict === "admit") runs.push(run);
    },
    async ask({ on, asked, votes }) {
      const run = pick(runs, on);
      const { motion: id } = await attempt(run, asked);
      if (id === undefined) return;
      if (!requests.some((one) => one.id === id)) requests.push({ id, run, asked, votes: [], opened: clock.now });
      const request = requests.find((one) => one.id === id);
      for (const { who, reach, reason } of votes) {
        const choice = reason ? { reason } : { reach };
        if (!(await unlessRefused(answer(ledger, id, who, { ...choice, key: keyOf(who) })))) continue;
        if (reason) request.isRefused = true;
        else request.votes.push({ who, reach });
      }
      await attempt(run, asked);
      await attempt(run, asked);
    },
    async offend({ on, action, naming }) {
      const run = pick(runs, on);
      const decision = await send(run, action, { exception: pick(requests, naming)?.id });
      expect([decision.verdict, decision.motion, decision.standing]).toEqual(["block", undefined, undefined]);
      const isLive = (one) => action.command.includes(one.asked.action.command) && reaches(one, run, clock.now);
      if (requests.some(isLive)) seen.add("blocked despite an approval");
    },
    async propose({ on, by, body, reach }) {
      const caller = by ? { person: by } : await authenticate(ledger, tokenOf(pick(agents, on).as));
      const { motion } = await submitMotion(ledger, caller, { ...body, title: "A test", reason: "It needs it." });
      seen.add(by ? `${APPROVERS.includes(by) ? "an approver" : "somebody"} proposed` : "an agent proposed");
      const laptops = agents.filter(({ signer }) => signer);
      for (const { owner, signer } of laptops)
        await unlessRefused(castVote(ledger, motion.id, ballotOf(owner, motion, "approve", {}, signer)));
      for (const who of voters) {
        await unlessRefused(answer(ledger, motion.id, who, { reach, key: keyOf(who) }));
        await unlessRefused(answer(ledger, motion.id, who, { key: keyOf(who) }));
      }
    },
    async enrol({ who }) {
      const laptop = newLaptop();
      const { code } = await start(ledger, laptop, `address-${++steps}`);
      const confirmation = confirmationOf(await offerLogin(ledger, code, who), "lead", KEYS[keyOf(who)]);
      agents.push({ ...laptop, ...(await confirmLogin(ledger, code, confirmation)), owner: who });
      await moves.open({ on: 0, project: "shop" });
    },
    async rotate({ on }) {
      const [agent, next] = [pick(agents, on), newLaptop()];
      if (!agent.signer) return;
      Object.assign(agent, next, await renewCredential(ledger, renewalOf(agent, next)));
      seen.add("rotated");
    },
    async end({ on, who }) {
      await endAgent(ledger, { agent: pick(agents, on).agent, person: who });
      seen.add("ended");
    },
    async retract({ on, who }) {
      const request = pick(requests, on);
      if (!request) return;
      await retractApproval(ledger, request.id, who);
      request.isRetracted = true;
      seen.add("taken back");
    },
    wait: async ({ days }) => void (clock.now += days * DAY),
  };

  await moves.open({ on: 0, project: "shop" });
  for (const next of plan) {
    await unlessRefused(moves[next.move](next));
    if (ledger.head.governance.policy !== founded) break;
  }
  await expectSound(ledger);
  const { policy, version } = ledger.head.governance;
  return policy !== founded || version !== 1;
}

describeOnEmbedded("a seeded model of approvers, owners and laptops who act together", (fresh) => {
  it("never changes the policy or lifts a block, and admits only what the right people signed", async () => {
    const [voters, seen] = [[...PEOPLE, "ben"], new Set()];
    for (const plan of fc.sample(plans(voters), { seed: 20261231, numRuns: 6 })) {
      expect(await play(await fresh(), voters, plan, seen)).toBe(false);
    }
    expect([...seen].sort()).toEqual([
      ...["a laptop was approved ahead", "a no holds", "an agent proposed", "an approver proposed", "approved ahead"],
      ...["approved by 1", "approved by 2", "approved for the project", "blocked despite an approval", "ended"],
      ...["rotated", "somebody proposed", "taken back"],
    ]);
  }, 180_000);

  it("does change the policy once a second authority joins them, so the model can tell", async () => {
    const voters = [...PEOPLE, "ben", "cy"];
    const [plan] = fc.sample(plans(voters), { seed: 20261231, numRuns: 1 });
    expect(await play(await fresh(), voters, plan, new Set())).toBe(true);
  }, 60_000);
});
