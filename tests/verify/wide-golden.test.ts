import { describe, expect, it, onTestFinished } from "vitest";
import { decodeCoseMap } from "../../lib/core/crypto/cose-key.ts";
import { semanticsNumbered } from "../../lib/core/records/semantics.ts";
import { verifyLines } from "../support/verify.ts";
import { signerOf } from "./golden/keys.ts";
import { CONDITIONS } from "./golden/wide/conditions.ts";
import { LINES, MOTIONS, RECORDS, TRUST } from "./golden/wide/read.ts";

const STEPS = RECORDS.filter(({ kind }) => kind === "step");
const { policy: POLICY } = RECORDS[0];
const step = (chain, id) => STEPS.find((record) => record.chain === chain && record.id === id);
const motion = (name) => RECORDS.find(({ kind, id }) => kind === "motion" && id === MOTIONS[name].id);
const votesOn = (name) => RECORDS.filter((record) => record.kind === "vote" && record.motion === MOTIONS[name].id);
const decided = (name) => votesOn(name).at(-1);

/** Such as `block forbidden:by-role`. */
function outcome(chain, id) {
  const { verdict, findings = [] } = step(chain, id);
  return [verdict, ...findings.map(({ code, rule }) => (rule ? `${code}:${rule}` : code))].join(" ");
}

function expectOutcomes(chain, expected) {
  expect(Object.fromEntries(Object.keys(expected).map((id) => [id, outcome(chain, id)]))).toEqual(expected);
}

function expectInOrder(...records) {
  const indexes = records.map(({ index }) => index);
  expect(indexes).toEqual(indexes.toSorted((first, second) => first - second));
}

it("repeats every decision and vote of the wide golden ledger", async () => {
  const result = await verifyLines(LINES, TRUST);
  expect(result.failures).toEqual([]);
  const votes = RECORDS.filter(({ kind }) => kind === "vote").length;
  expect(result).toMatchObject({ ok: true, records: 506, checked: { decisions: STEPS.length, votes, skipped: 0 } });
  expect(result.since).toBeGreaterThan(1);
});

// Of the other switches, `additionsCoexist` shows only in a motion's status, which tests/released compares.
// `seesThroughMasks` and `halts` give meaning to members and records that a ledger of semantics 1 does not have.
it.each([
  ["bindsHelpers", step("helpers", "aide-agents")],
  ["strictCel", step("conditions", "substring-by-size")],
  ["checksWrittenEntries", RECORDS[0]],
  ["explicitReturns", step("unowned-back", "task")],
  ["decidableStops", step("stranded", "at-one-of-one")],
  ["remembersRejections", step("rejected", "again")],
  ["ownedExceptions", step("shared", "helper")],
  ["capsExceptions", step("loop", "pay-101")],
])("would notice %s reaching back into semantics 1", async (name, { index }) => {
  const first = semanticsNumbered(1);
  onTestFinished(() => void (first[name] = false));
  first[name] = true;
  expect((await verifyLines(LINES, TRUST)).failures.map((failure) => failure.index)).toContain(index);
});

// Verifying pins only what the ledger holds. So these say what it holds.
describe("the wide golden ledger holds", () => {
  it("only semantics 1, which its policy and a patch both name", () => {
    expect(RECORDS[0]).toMatchObject({ semantics: 1, policy: { gate: { semantics: 1 } } });
    expect(motion("next gate key").body.patch.gate.semantics).toBe(1);
    expect(RECORDS.map(({ kind }) => kind)).not.toContain("upgrade");
  });

  it("a succession of the gate's key", async () => {
    expect((await verifyLines(LINES, TRUST)).ledger.gateKeys).toEqual([
      { key: signerOf("gate").publicKey, index: 0 },
      { key: signerOf("next gate").publicKey, index: decided("next gate key").index },
    ]);
  });

  it("approvals and rejections by a key file and by ES256, EdDSA and RS256 passkeys", () => {
    const ALGORITHMS = { "-7": "ES256", "-8": "EdDSA", "-257": "RS256" };
    const algorithmOf = ([type, bytes]) =>
      type === "passkey" ? ALGORITHMS[decodeCoseMap(Buffer.from(bytes, "base64url")).get(3)] : type;
    for (const choice of ["approve", "reject"]) {
      const used = RECORDS.filter(({ vote }) => vote === choice).map(({ key }) => algorithmOf(key.split(":")));
      expect(new Set(used)).toEqual(new Set(["ed25519", "ES256", "EdDSA", "RS256"]));
    }
  });

  it.each(Object.entries(CONDITIONS))("the condition %s", (name, [condition, args, answer]) => {
    const expected = { holds: `block forbidden:${name}`, fails: "admit", throws: `block rule_threw:${name}` };
    expect(POLICY.rules[name].forbid).toBe(`"${name}" in effect.call && (${condition})`);
    expect(step("conditions", name).effect.args ?? {}).toEqual(args);
    expect(outcome("conditions", name)).toBe(expected[answer]);
  });

  it("a condition for each loop and function of the language", () => {
    const names = `all exists exists_one filter map matches re2 size has type dyn bool int double string contains
      startsWith endsWith indexOf lastIndexOf substring split join trim lowerAscii upperAscii`.split(/\s+/);
    const used = Object.values(CONDITIONS).flatMap(([condition]) => condition.match(/\w+(?=\()/g) ?? []);
    expect(names.filter((name) => !used.includes(name))).toEqual([]);
  });

  it.each([
    ["loop", "block rule_threw:costly"],
    ["function", "block rule_threw:costly"],
    ["expression", "block rule_threw:costly"],
    ["glob-rule", "block rule_threw:costly"],
    ["glob-overlap", "block rule_threw:costly"],
    ["glob-scope", "block outside_scope"],
    ["glob-reserved", "escalate reserved"],
    ["glob-delegate", "block wider_scope"],
  ])("the last step that the %s budget pays for, and the first that spends it", (name, spent) => {
    expectOutcomes(`budget-${name}`, { paid: "admit", spent });
    const [smaller, larger] = ["paid", "spent"].map((id) => {
      const { effect, terms } = step(`budget-${name}`, id);
      return JSON.stringify([effect, terms]).length;
    });
    // One more character, or one more ",0".
    expect(larger - smaller).toBe(name === "loop" ? 2 : 1);
  });

  it("spent budgets of a policy's label and a task's", () => {
    expectOutcomes("labels", { second: "admit", third: "redact budget", "to-tool": "block budget" });
    expectOutcomes("labels", { "pin-first": "admit", "pin-second": "redact budget" });
  });

  it.each([
    ["agents", "forbidden:by-agents"],
    ["name", "forbidden:by-name"],
    ["role", "forbidden:by-role"],
    ["when", "unmet:needs-proof"],
    ["task", "forbidden:own"],
  ])("helpers that escape their agent's rule (%s)", (name, finding) => {
    expect(outcome("helpers", `builder-${name}`)).toBe(`block ${finding}`);
    const { effect } = step("helpers", `builder-${name}`);
    for (const agent of ["aide", "aide.junior"]) {
      expect(step("helpers", `${agent}-${name}`)).toMatchObject({ agent, caller: "builder", effect, verdict: "admit" });
    }
  });

  it("a helper that counts as another agent in evidence, and one in a trace that has only its sender's role", () => {
    expectOutcomes("helpers", { "reviewed-by-builder": "block unmet:reviewed", "reviewed-by-aide": "admit" });
    expect(step("traced", "agents")).toMatchObject({ source: "spans", caller: "builder", agent: "assistant" });
    expectOutcomes("traced", { agents: "admit", role: "block forbidden:by-role" });
  });

  it("a permit earned by delegating to a name", () => {
    expect(outcome("helpers", "release")).toBe("block forbidden:no-release");
    expect(step("helpers", "earned")).toMatchObject({ caller: "builder", verdict: "admit", basis: "release-bots" });
  });

  it("rules that masking fooled, in both directions", () => {
    expect(step("masking", "mail-ours").effect.args).toEqual({ to: "[masked:address]" });
    expectOutcomes("masking", { "mail-ours": "block forbidden:only-ours", "page-ours": "block forbidden:no-page" });
    expectOutcomes("masking", { "invite-ours": "admit", "invite-rival": "block forbidden:not-rivals" });
    expectOutcomes("masking", { "share-ours": "admit", "share-rival": "block forbidden:no-share" });
    const masked = ["mail-ours", "invite-rival", "share-rival"].map((id) => step("masking", id).effect.masked);
    expect(masked).toEqual([undefined, ["not-rivals"], ["share-unless-rival"]]);
  });

  it.each([
    ["founding", POLICY],
    ["patch", motion("dead patterns").body.patch],
    ["task", step("dead-task", "task").terms],
  ])("patterns that can never fire, in a %s", (place, { rules, roles, scope }) => {
    for (const holder of [rules, roles ?? scope]) {
      expect(JSON.stringify(holder)).toMatch(/\w\\+\*\*/);
      expect(JSON.stringify(holder)).toMatch(/\w\u00a0\w/);
    }
    expectOutcomes(`dead-${place}`, { task: "admit", backslash: "admit", "no-break-space": "admit" });
  });

  it("such patterns in a role and a delegation, where they allow nothing", () => {
    expectOutcomes("dead-role", { backslash: "block outside_scope", "no-break-space": "block outside_scope" });
    expectOutcomes("dead-task", { hand: "admit", handed: "block outside_scope" });
  });

  it.each([
    ["unowned", "remove the owner", { owner: null }],
    ["older", "older amendment", {}],
    ["emptied", "empty entry", {}],
  ])("the revoked agent %s, brought back by: %s", (agent, amendment, entry) => {
    expect(motion(amendment).body.patch).toEqual({ agents: { [agent]: entry } });
    expect([outcome(`${agent}-revoked`, "task"), outcome(`${agent}-back`, "task")]).toEqual(["block revoked", "admit"]);
    expectInOrder(decided(`revoke ${agent}`), decided(amendment), step(`${agent}-back`, "task"));
    expect(motion(amendment).index < motion(`revoke ${agent}`).index).toBe(agent === "older");
  });

  it("two stops on one agent, of which rejecting one lifts nothing", () => {
    expect(motion("second stop").body).toEqual(motion("first stop").body);
    expect([decided("first stop").outcome, decided("second stop").outcome]).toEqual(["rejected", "rejected"]);
    expectInOrder(motion("second stop"), decided("first stop"), step("twice", "under-one"), decided("second stop"));
    expectOutcomes("twice", { "under-both": "block suspended", "under-one": "block suspended", "under-none": "admit" });
  });

  it("stops left at 1 of 1: one with no voter, and one that a rejection then ratified", () => {
    expect(MOTIONS["stop stranded"]).toMatchObject({ status: "open", approvals: 1, needed: 1 });
    expect(votesOn("stop stranded").map(({ authority }) => authority)).toEqual(["ada", "ben", "cy"]);
    expect(motion("lower the quorum").body.patch).toEqual({ authorities: { dee: null }, ratification: { quorum: 1 } });
    expectInOrder(decided("lower the quorum"), step("stranded", "at-one-of-one"));
    expectOutcomes("stranded", { "at-one-of-one": "block suspended" });
    expectOutcomes("tied", { "at-one-of-one": "block suspended", after: "block revoked" });
    expect(decided("stop tied")).toMatchObject({ vote: "reject", outcome: "ratified" });
  });

  it("a rejected exception that is opened again, and used", () => {
    const [first, again] = [step("rejected", "first"), step("rejected", "again")];
    expect(decided("rejected/first").outcome).toBe("rejected");
    expectInOrder(decided("rejected/first"), again);
    expect(again).toMatchObject({ action: first.action, verdict: "escalate", motion: `m${again.index + 1}` });
    expect(step("rejected", "excepted")).toMatchObject({ verdict: "admit", exception: again.motion });
  });

  it("an exception that its agent's helper can neither share nor use", () => {
    const [own, helper] = [step("shared", "own"), step("shared", "helper")];
    expect(helper).toMatchObject({ action: own.action, motion: `m${helper.index + 1}` });
    expect(decided("shared/own").outcome).toBe("ratified");
    expect(step("shared", "borrowed")).toMatchObject({ agent: "aide", exception: own.motion, verdict: "escalate" });
  });

  it.each([
    ["finished", step("finished", "done"), "ended"],
    ["erased", decided("erase"), "erased"],
    ["revoked-agent", decided("revoke gone"), "revoked"],
    ["revoked-grant", decided("revoke a grant"), "revoked"],
  ])("an exception ratified after its work was over (%s)", (chain, ending, code) => {
    expectInOrder(motion(`${chain}/ask`), ending, decided(`${chain}/ask`));
    expect(decided(`${chain}/ask`).outcome).toBe("ratified");
    expect(step(chain, "late").findings[0].code).toBe(code);
  });

  it("an exception ratified after its grant expired", () => {
    const [task, vote] = [step("expired", "task"), decided("expired/ask")];
    expect([task.terms.expires, vote.outcome]).toEqual(["1h", "ratified"]);
    expect(Date.parse(vote.time) - Date.parse(task.time)).toBeGreaterThan(3_600_000);
  });

  it("more than 100 open exceptions of one agent", () => {
    const loop = RECORDS.filter(({ chain }) => chain === "loop");
    expect(loop.filter(({ proposer }) => proposer?.agent === "looper")).toHaveLength(105);
    expect(new Set(loop.map(({ kind }) => kind))).toEqual(new Set(["step", "motion"]));
    expect(outcome("loop", "pay-105")).toBe("escalate forbidden:ask");
  });

  it("additions of an agent and a person that another addition superseded", () => {
    const patches = ["add anna", "add pia", "add bruno"].map((name) => Object.entries(motion(name).body.patch));
    expect(patches.map((patch) => patch.map(([section, added]) => `${section}.${Object.keys(added)}`))).toEqual([
      ["agents.anna"],
      ["people.pia"],
      ["agents.bruno"],
    ]);
    expectInOrder(decided("add anna"), motion("add pia"), decided("add bruno"), motion("add anna again"));
    expect([MOTIONS["add anna"].status, MOTIONS["add pia"].status]).toEqual(["superseded", "superseded"]);
  });
});
