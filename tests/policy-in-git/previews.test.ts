import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { dryRun } from "../../lib/services/motions/dry-run.ts";
import { proposeAgain } from "../../lib/services/motions/propose-again.ts";
import { rationed } from "../../lib/services/motions/ration-previews.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { credentialOf, POLICY, startTestServer } from "../support/ledger.ts";

const amendment = (patch) => ({ kind: "amendment", patch });
const forbidding = (forbid) => amendment({ rules: { probe: { text: "A probe.", forbid } } });
const writes = (...more) => amendment({ roles: { lead: { scope: { write: ["**", ...more] } } } });

describeOnEmbedded("questions about a draft", (fresh) => {
  let server;
  const impactFor = async (agent, draft) => (await server.call("/api/v1/previews", draft, agent)).body.impact;
  beforeAll(async () => {
    server = await startTestServer(await fresh(), {
      roles: { ...POLICY.roles, ci: { scope: { call: ["holdfast.impact"] } } },
      agents: { ...POLICY.agents, ci: { role: "ci", tokens: [credentialOf("ci").token] } },
      rules: { large: { forbid: { call: ["refund"], arg: "amount", above: 500 } } },
    });
    const run = await server.openTask({ labels: { zip: { values: ["90210"], allow: ["user", "file:**"] } } });
    await run.act({ type: "file.write", path: "docs/90210.md", content: "Falcon is late." });
    await run.act({ type: "message", to: "user", content: "Falcon is late." });
    await run.act({ type: "tool", name: "refund", args: { amount: 120, note: "Falcon" } });
  });
  afterAll(() => server.close());

  test("a token counts its own steps, or everybody's if its role says so by name, and nothing is recorded", async () => {
    const [draft, { size }] = [forbidding({ write: ["docs/**"] }), server.ledger.head.tree];
    const shifts = [{ from: "admit", to: "block", steps: 1 }];
    expect(await impactFor("worker", draft)).toEqual({ reach: "own", covered: 0, total: 4, unjudged: 0, shifts: [] });
    expect(await impactFor("planner", draft)).toEqual({ reach: "own", covered: 4, total: 4, unjudged: 0, shifts });
    expect(await impactFor("ci", draft)).toEqual({ reach: "records", covered: 4, total: 4, unjudged: 0, shifts });
    expect((await dryRun(server.ledger, draft)).impact.shifts).toEqual([{ ...shifts[0], rule: "probe" }]);
    expect(server.ledger.head.tree.size).toBe(size);
  });

  test.each([
    ["content", (guess) => amendment({ labels: { probe: { patterns: [guess], allow: [] } } }), "Falcon", "Heron"],
    ["an argument", (guess) => forbidding({ call: ["refund"], arg: "note", in: [guess] }), "Falcon", "Heron"],
    ["a recorded argument", (guess) => forbidding({ call: ["refund"], arg: "amount", above: guess }), 100, 200],
  ])("a right and a wrong guess at %s look alike to a token", async (_, draftOf, right, wrong) => {
    const payloads = vi.spyOn(server.ledger.store, "payloads");
    for (const agent of ["ci", "planner"]) {
      expect(await impactFor(agent, draftOf(right))).toEqual(await impactFor(agent, draftOf(wrong)));
    }
    expect(payloads).not.toHaveBeenCalled();
    payloads.mockRestore();
    expect(await dryRun(server.ledger, draftOf(right))).not.toEqual(await dryRun(server.ledger, draftOf(wrong)));
  });

  test("a right and a wrong guess at a labelled value look alike to a person too, and the step is left out", async () => {
    const ask = (guess) => dryRun(server.ledger, forbidding({ write: [`docs/${guess}*`], named: true }));
    expect(await ask("902")).toEqual(await ask("903"));
    expect((await ask("902")).impact).toMatchObject({ covered: 3, unjudged: 1, shifts: [] });
  });

  test("gives up on rules that would hold the gate for seconds over one step", async () => {
    const list = JSON.stringify([...Array(60).keys()]);
    const rule = {
      text: "Slow.",
      forbid: `${list}.exists(a, ${list}.exists(b, ${Array(20).fill("a+b").join("+")}<0))`,
    };
    const rules = Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`slow-${at}`, rule]));
    expect(await impactFor("ci", amendment({ rules }))).toMatchObject({ covered: 0, tooSlow: true, shifts: [] });
  });

  test("refuses what proposing would refuse", async () => {
    const refusal = async (draft) => (await server.call("/api/v1/previews", draft, "ci")).body.error.code;
    expect(await refusal(amendment({ name: `sk-${"a".repeat(24)}` }))).toBe("invalid");
    expect(await refusal({ kind: "erasure", trajectory: "absent" })).toBe("invalid");
    expect(await refusal(amendment({ name: "x".repeat(300_000) }))).toBe("too_large");
  });

  test("a revoked agent counts nobody else's steps", async () => {
    await server.ratify({ kind: "revocation", target: { agent: "ci" } });
    expect(await impactFor("ci", forbidding({ write: ["docs/**"] }))).toMatchObject({ reach: "own", covered: 0 });
  });

  test("a patch with its version is refused only if it overwrites a later change", async () => {
    const { version } = server.ledger.head.governance;
    const { body: early } = await server.propose(writes("lib/**"));
    const { body: clashing } = await server.propose(amendment({ name: "one" }));
    await server.ratify(amendment({ ...writes("docs/**").patch, name: "two" }));
    expect((await server.propose({ ...writes("lib/**"), version })).body.error).toMatchObject({
      code: "conflict",
      message: expect.stringContaining("later changes to roles.lead"),
    });
    expect((await server.propose({ ...amendment({ people: { zed: { access: "viewer" } } }), version })).status).toBe(
      201,
    );

    const again = ({ id }) => proposeAgain(server.ledger, { id, person: "noor" });
    expect((await again(early)).body).toEqual(writes("docs/**", "lib/**"));
    await expect(again(clashing)).rejects.toThrow("a later change to name");
  });
});

test("an agent runs four previews at once, and their stretches of work never overlap", async () => {
  let [working, most] = [0, 0];
  async function stretch() {
    most = Math.max(most, ++working);
    await new Promise(setImmediate);
    working -= 1;
  }
  const runs = ["a", "a", "a", "a", "a", "b"].map((agent) => rationed(agent, (pace) => pace(stretch)));
  expect((await Promise.allSettled(runs)).map(({ reason }) => reason?.code)).toEqual([...Array(4), "busy", undefined]);
  expect(most).toBe(1);
  await expect(rationed("a", async () => "free")).resolves.toBe("free");
});
