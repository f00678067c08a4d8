// What no search for another team's names can show: counts, claims, and ways to come to see more.
import { afterAll, beforeAll, expect, test } from "vitest";
import { checkPolicyText } from "../../lib/authoring/check-policy.ts";
import { describeChange } from "../../lib/authoring/meaning/meaning.ts";
import { applyMergePatch } from "../../lib/core/records/merge-patch.ts";
import { followClock } from "../../lib/ledger/integrity/trusted-time.ts";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { foldChain } from "../../lib/ledger/read/fold-chain.ts";
import { exportBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { makeReport } from "../../lib/services/evidence/report/make-report.ts";
import { dryRun, IMPACT_PERMISSION } from "../../lib/services/motions/dry-run.ts";
import { previewDraft } from "../../lib/services/motions/preview-draft.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { readInFull } from "../../lib/services/motions/read-in-full.ts";
import { viewMotion } from "../../lib/services/motions/view-motion.ts";
import { policyHistory } from "../../lib/services/policy/list-versions.ts";
import { placeHold } from "../../lib/services/retention/place-hold.ts";
import { overview } from "../../lib/services/review/read-overview.ts";
import { reviewSubject } from "../../lib/services/subjects/review-subject.ts";
import { summaryOf } from "../../lib/services/trajectories/summarise-trajectory.ts";
import { enrol, personOf } from "../enrolment/support.ts";
import { begin as beginTask, migration } from "../exceptions/support.ts";
import { DAY, sweep } from "../retention/support.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { credentialOf, foundTestLedger, POLICY } from "../support/ledger.ts";
import { collect, verifyLines } from "../support/verify.ts";
import { verifyIndependently } from "../verify/independent/bundle.ts";
import { AGENTS, amend, as, outcomeOf } from "./support.ts";

const auditor = (from, to) => ({ access: "auditor", period: { from, to } });
const WORDS = { title: "A title", reason: "A reason." };

describeOnEmbedded("a limit", (fresh) => {
  let ledger;
  let now = Date.UTC(2030, 0, 1);
  beforeAll(async () => {
    const people = {
      sue: { access: "reviewer", teams: ["support"] },
      tess: { access: "viewer" },
      noor: { access: "reviewer" },
      dana: { ...personOf("dana"), teams: ["support"] },
      early: auditor("2029-01-01", "2029-04-01"),
      past: auditor("2029-10-01", "2030-01-02"),
      present: auditor("2030-01-01", "2030-04-01"),
      late: auditor("2031-01-01", "2031-04-01"),
    };
    const roles = { ...POLICY.roles, counter: { scope: { call: [IMPACT_PERMISSION] } } };
    const agents = { ...AGENTS, worker: { ...AGENTS.worker, role: "lead" }, bot: { role: "counter" } };
    const sections = { people, roles, agents, enrolment: { counter: { who: "everyone" } } };
    ledger = await foundTestLedger(await fresh(), { ...sections, retention: { max: "3d" } }, { clock: () => now });
    for (const agent of ["planner", "worker"]) {
      await (
        await beginTask(ledger, `of-${agent}`, { agent, subject: "customer-7" })
      )(migration());
    }
  });
  afterAll(() => ledger.close());

  test("holds for the token of an agent that the limited person enrols", async () => {
    const { agent } = await enrol(ledger, "dana", { role: "counter" });
    const draft = { kind: "amendment", patch: { rules: { migrations: null } } };
    const countOf = async (asker) => (await dryRun(ledger, draft, asker)).impact;
    expect(await countOf("bot")).toMatchObject({ total: 4, shifts: [{ steps: 2 }] });
    expect(await countOf(agent)).toMatchObject({ total: 2, shifts: [{ steps: 1 }] });

    async function titleOf(request) {
      const { motion } = await submitMotion(ledger, { person: "noor" }, { ...request, ...WORDS });
      const { title, code } = await outcomeOf(readInFull(ledger, motion.id, { agent }));
      return title ?? code;
    }
    const observing = (id) => ({ kind: "amendment", patch: { agents: { [id]: { mode: "observe" } } } });
    const stopping = (id) => ({ kind: "revocation", target: { agent: id } });
    const hidden = [observing("planner"), stopping("bot"), { kind: "erasure", trajectory: "of-planner" }];
    for (const request of hidden) expect(await titleOf(request)).toBe("not_found");
    for (const request of [observing("worker"), stopping(agent)]) expect(await titleOf(request)).toBe(WORDS.title);
  });

  test("takes no words from agents where nobody has a team, as in the release", async () => {
    const { motion } = await submitMotion(ledger, credentialOf("trial"), {
      ...{ kind: "amendment", patch: { name: "Another" } },
      ...WORDS,
    });
    expect(await readInFull(ledger, motion.id, { agent: "bot" })).toMatchObject(WORDS);
    expect((await readInFull(ledger, motion.id, credentialOf("worker"))).title).toBeUndefined();
  });

  test("does not make another team seem to have no agent", async () => {
    const patch = { people: { tess: { teams: ["payments"] } } };
    const preview = await previewDraft(await as(ledger, "sue"), { kind: "amendment", patch });
    await amend(ledger, patch);
    const [latest] = (await policyHistory(await as(ledger, "sue"))).versions;
    for (const { meaning } of [preview, latest]) {
      expect(JSON.stringify(meaning)).toContain("team payments");
      expect(JSON.stringify(meaning)).not.toContain("no agent");
    }
  });

  test("lets a reviewer ask to release their own hold on a misspelt subject, and no hold out of sight", async () => {
    const view = await as(ledger, "sue");
    const release = (hold) => submitMotion(view, { person: "sue" }, { kind: "release", hold, ...WORDS });
    const own = await placeHold(view, "sue", { target: { subject: "custmer-7" }, reason: "A dispute." });
    const { motion } = await release(own.id);
    expect((await viewMotion(view, motion.id)).holds).toMatchObject([{ id: own.id, reason: "A dispute." }]);
    const { id } = await placeHold(ledger, "noor", { target: { trajectory: "of-planner" }, reason: "A dispute." });
    expect(await outcomeOf(release(id))).toEqual(await outcomeOf(release("h9999")));
  });

  test("keeps another team's holds and motions out of a subject's look-up", async () => {
    const [subject, reason] = ["customer-7", "They asked."];
    const { motion } = await submitMotion(ledger, { person: "noor" }, { kind: "erasure", subject, ...WORDS });
    const lookUp = async (person) => reviewSubject(await as(ledger, person), { subject, reason, person });
    expect(await lookUp("noor")).toMatchObject({
      kept: 2,
      motion: motion.id,
      obstacles: { holds: [expect.anything()] },
    });
    const seen = await lookUp("sue");
    expect([seen.kept, seen.motion, seen.obstacles]).toEqual([1, undefined, undefined]);
  });

  test("does not hide that retention erased a trajectory", async () => {
    now += 4 * DAY;
    await followClock(ledger, ledger.head.time);
    expect(await sweep(ledger)).toBe(1);
    const view = await as(ledger, "sue");
    expect((await summaryOf(view, await foldChain(view, "of-worker"))).status).toBe("erased");
  });

  test.each([
    ["early", 0],
    ["past", 2],
    ["present", 2],
    ["late", 0],
  ])("gives the %s auditor a bundle and a report that verify, and their whole period", async (person, count) => {
    const view = await as(ledger, person);
    const lines = await collect((await exportBundle(view, { person })).lines);
    const key = verifierKeyOf(ledger.head.governance);
    expect(await verifyLines(lines, { key })).toMatchObject({ failures: [], checked: { trajectories: count } });
    verifyIndependently(
      lines.map((line) => JSON.parse(line)),
      key,
    );
    expect(await makeReport(view)).toMatchObject({ trajectories: count, verification: { ok: true } });
    expect(await overview(view)).toMatchObject({ range: "all", trajectories: { all: count } });
  });
});

const BASE = {
  ...POLICY,
  agents: AGENTS,
  enrolment: { lead: { who: "everyone" } },
  people: { sue: { access: "approver", teams: ["support"] }, tess: { access: "viewer" } },
};
const meaningOf = (patch, before = BASE) => describeChange(before, applyMergePatch(before, patch));
const textOf = ({ changes }) => changes.map(({ sentence }) => sentence).join(" ");

test.each([
  [{ people: { new: { access: "viewer" } } }, "widens", "new has no teams, and so sees every agent"],
  [{ people: { tess: { teams: ["support"] } } }, "both", "team support see the agents that tess has enrolled"],
  [{ people: { ada: { access: "viewer", teams: ["support"] } } }, "widens", "that ada has enrolled"],
  [{ agents: { planner: { owner: "sue" } } }, "widens", "sue sees the agent planner as its owner"],
  [{ agents: { imported: { role: "lead", team: "support" } } }, "widens", "earlier ones too"],
])("tells voters who comes to see more through %j", (patch, direction, words) => {
  const meaning = meaningOf(patch);
  expect([meaning.direction, textOf(meaning)]).toEqual([direction, expect.stringContaining(words)]);
});

test("claims no limit for an authority, who has none", () => {
  const ada = { access: "viewer", teams: ["support"], period: { from: "2026-01-01", to: "2026-04-01" } };
  expect(textOf(meaningOf({ people: { ada } }))).not.toContain("sees only");
});

test("points out agents whose requests too few approvers can see", () => {
  const rules = { migrations: { approvals: Object.keys(POLICY.authorities).length + 1 } };
  const before = applyMergePatch(BASE, { rules, enrolment: null, people: { sue: { teams: null } } });
  const limit = { people: { sue: { teams: ["support"] } } };
  const short = (text) => text.match(/(?<=exception to the rule migrations for )[^:]*/g);
  const expected = ["the agents of payments", "agents with no team"];
  expect(short(textOf(meaningOf(limit, before)))).toEqual(expected);
  const limited = applyMergePatch(before, limit);
  expect(short(JSON.stringify(checkPolicyText(JSON.stringify(limited), 0).warnings))).toEqual(expected);
  expect(short(textOf(meaningOf({ name: "Another" }, limited)))).toBeNull();
  const bound = { ...limit, rules: { migrations: { agents: ["worker"] } } };
  expect(short(textOf(meaningOf(bound, before)))).toBeNull();
});
