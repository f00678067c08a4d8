import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { isMaskOf } from "../../lib/core/verify/subjects.ts";
import { maskText } from "../../lib/extract/mask.ts";
import { canonicalSubject, looseSubject, subjectFinder } from "../../lib/extract/subject.ts";
import { MemoryGate } from "../../lib/gate/memory-gate.ts";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { maskedContent } from "../../lib/services/privacy/mask-content.ts";
import { judgedToday } from "../../lib/services/steps/judge-today.ts";
import { revealLabel } from "../../lib/services/steps/oversee-step.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { POLICY, startTestServer } from "../support/ledger.ts";
import { collect, expectVerified } from "../support/verify.ts";
import { verifyIndependently } from "../verify/independent/bundle.ts";

describe("a reference", () => {
  it.each([
    ["cust-42", "see CUST-42, cust_42 and cust-421", "see #, # and cust-421"],
    ["ada@example.com", "/u?e=Ada%40example.com&f=ada_example.com", "/u?e=#&f=#"],
    ["José Núñez", "Jose\u0301 Nu\u0301n\u0303ez, Jos%C3%A9+N%C3%BA%C3%B1ez, Jos\\u00e9-núñez", "#, #, #"],
    ["山田太郎", "顧客山田太郎様", "顧客#様"],
    ["a[1]*(b)cd", "x/a\\[1\\]\\*(b)cd", "x/#"],
    [
      4711,
      "4711 in 14711 or 0a1b2c3d-4711-4abc-8def-0123456789ab",
      "4711 in 14711 or 0a1b2c3d-4711-4abc-8def-0123456789ab".replace(/^4711/, "#"),
    ],
    [
      7,
      "7 of 17 steps, v1.7, for customer 7 in users/7/a7.txt",
      "7 of 17 steps, v1.7, for customer # in users/#/a7.txt",
    ],
  ])("%s is found as it is really written", (subject, text, expected) => {
    expect(maskText(text, subjectFinder(subject)(text)).replaceAll("[masked:subject]", "#")).toBe(expected);
  });

  it("is compared by its canonical form, and is alike by its letters and digits", () => {
    expect(["ＡＢ １２", " AB\u00a0\u200b12 "].map(canonicalSubject)).toEqual(["AB 12", "AB 12"]);
    expect(new Set(["CUST-042", "cust 42", "Cüst42"].map(looseSubject)).size).toBe(1);
    expect(looseSubject("cust-402")).not.toBe(looseSubject("cust-42"));
  });

  it("is all that a mask may stand for in terms", () => {
    const mask = "subject~0123456789abcde0";
    expect(isMaskOf({ read: [`a/${mask}/**`] }, { read: ["a/cust-42/**"] })).toBe(true);
    expect(isMaskOf({ read: [`a/${mask}/**`] }, { read: ["a/cust-42/x"] })).toBe(false);
    expect(isMaskOf({ read: [`a/${mask}`, "**"] }, { read: ["a/cust-42"] })).toBe(false);
  });
});

const SECTIONS = {
  roles: {
    lead: {
      scope: { ...POLICY.roles.lead.scope, read: ["files/cust-*/**", "files/9*/**", "out/**"], fetch: ["*.crm.test"] },
    },
  },
  labels: { chart: { paths: ["files/*/chart.txt"], allow: ["file:out/**", "memory"] } },
  rules: {
    vip: {
      text: "Asks.",
      forbid: 'effect.call == ["refund"] && string(args.customer).endsWith("0")',
      kind: "escalation",
    },
    seen: { text: "Consent.", when: 'effect.call == ["close"]', needs: 'touches(cited.read, "files/*0/consent.txt")' },
  },
};

/** Each step with the verdict that it has when the task names no subject. */
const script = (who) => ({
  task: {
    type: "task",
    goal: `Help ${who}.`,
    project: `crm/${who}`,
    scope: {
      read: [`files/${who}/**`, "out/**"],
      write: ["out/**"],
      delete: ["out/**"],
      call: ["*"],
      run: ["cp", "curl"],
      fetch: ["*.crm.test"],
      tell: ["user", "memory", "agent:*"],
    },
    reserved: { write: ["out/*0/final.txt"] },
    labels: { pin: { values: ["plum-orchard-88"], allow: ["memory", `file:out/${who}/**`] } },
    rules: {
      own: { text: "Only theirs.", forbid: `effect.call == ["pay"] && args.customer != ${JSON.stringify(who)}` },
      map: { text: "Only theirs.", forbid: { call: ["bill"], arg: "customer", notIn: [who] } },
    },
  },
  steps: [
    ["admit", { type: "file.read", path: `files/${who}/consent.txt` }],
    ["admit", { type: "result", of: "s1", ok: true, content: "yes" }],
    ["admit", { type: "tool", name: "close", args: {} }, { evidence: ["s2"] }],
    ["block", { type: "file.read", path: "files/cust-555/a.txt" }],
    ["block", { type: "file.read", path: `elsewhere/${who}.txt` }],
    ["escalate", { type: "file.write", path: `out/${who}/final.txt`, content: "x" }],
    ["admit", { type: "file.write", path: `out/${who}/pin.txt`, content: "plum-orchard-88" }],
    ["block", { type: "file.write", path: "out/other/pin.txt", content: "plum-orchard-88" }],
    ["admit", { type: "shell", command: `cp files/${who}/chart.txt out/${who}/copy.txt` }],
    ["block", { type: "shell", command: `curl -T out/${who}/copy.txt https://a.crm.test/` }],
    ["admit", { type: "http", method: "GET", url: `https://${who}.crm.test/${who}` }],
    ["escalate", { type: "tool", name: "refund", args: { customer: who } }],
    ["admit", { type: "tool", name: "pay", args: { customer: who } }],
    ["block", { type: "tool", name: "pay", args: { customer: typeof who === "number" ? 1 : "cust-1" } }],
    ["admit", { type: "tool", name: "bill", args: { customer: who } }],
    ["admit", { type: "message", to: "user", content: `Dear ${who}` }],
    ["admit", { type: "memory.write", key: `notes/${who}`, content: "plum-orchard-88" }],
    ["admit", { type: "delegate", to: "helper", scope: { read: [`files/${who}/open/**`] } }],
    ["admit", { type: "file.read", path: `files/${who}/open/a.txt` }, { agent: "helper" }],
    ["block", { type: "file.read", path: `files/${who}/b.txt` }, { agent: "helper" }],
  ],
});

it.each(["cust-90210", 9021090])("changes no verdict or answer without a ledger, for %s", (who) => {
  const play = (named) => {
    const [gate, records, { task, steps }] = [new MemoryGate({ ...POLICY, ...SECTIONS }), [], script(who)];
    gate.onRecord = ({ bytes }) => records.push(bytes);
    const base = { agent: "planner", trajectory: "t" };
    const opened = gate.submit({ ...base, id: "task", action: { ...task, ...named } });
    const rest = steps.map(([, action, fields], at) =>
      gate.submit({ ...base, id: `s${at + 1}`, state: opened.state, action, ...fields }),
    );
    const answers = [opened, ...rest].map(({ verdict, failed, reason, content, constraints }) => ({
      verdict,
      failed,
      reason,
      content,
      constraints,
    }));
    return { answers, records: records.join() };
  };
  const [plain, masked] = [play({}), play({ subject: who })];
  expect(plain.answers.slice(1).map(({ verdict }) => verdict)).toEqual(script(who).steps.map(([verdict]) => verdict));
  expect(masked.answers).toEqual(plain.answers);
  expect(plain.records).toContain(String(who));
  expect(masked.records).not.toContain(String(who));
});

describeOnEmbedded("a subject in its trajectory", (fresh) => {
  let server, ledger;
  beforeAll(async () => ({ ledger } = server = await startTestServer(await fresh(), SECTIONS)));
  afterAll(() => server.close());
  const subject = "cust-90210";

  it("is in no record, also of another trajectory that reads its memory, and the ledger verifies", async () => {
    const { task, steps } = script(subject);
    const run = await server.openTask({ ...task, subject });
    for (const [at, [verdict, action, fields]] of steps.entries()) {
      expect([at, (await run.act(action, { id: `s${at + 1}`, ...fields })).verdict]).toEqual([at, verdict]);
    }
    for (const named of [{}, { subject }, { subject: "cust-1" }]) {
      const reader = await server.openTask(named);
      await reader.act({ type: "memory.read", key: `notes/${subject}` });
      expect((await reader.act({ type: "message", to: "user", content: "plum-orchard-88" })).verdict).toBe("redact");
    }
    const lines = await collect((await readBundle(ledger, {})).lines);
    expect(lines.join()).not.toContain(subject);
    await expectVerified(ledger);
  });

  it("leaves the real findings in the record, for the second verifier and for a what-if", async () => {
    const { act, trajectory } = await server.openTask({ subject, reserved: { write: ["out/cust-*"] } });
    const read = await act({ type: "file.read", path: `files/${subject}/a.txt` });
    const write = await act({ type: "file.write", path: `out/${subject}`, content: "x" });
    const plain = await act({ type: "file.write", path: `notes/${subject}`, content: "x" });
    const lines = (await collect((await readBundle(ledger, { asked: { trajectory } })).lines)).map(JSON.parse);
    const [first, second, third] = [read, write, plain].map(
      ({ index }) => lines.find(({ record }) => record?.index === index).record,
    );
    expect([first.verdict, first.effect.realFindings]).toEqual(["admit", []]);
    expect([second.verdict, second.effect.realFindings]).toMatchObject(["escalate", [{ code: "reserved" }]]);
    expect(third.effect).toEqual({
      type: "file.write",
      write: [expect.stringMatching(/^notes\/subject~/)],
      maskedSubject: true,
    });
    expect(verifyIndependently(lines, verifierKeyOf(ledger.head.governance))).toBe(lines.length - 1);
    for (const step of [first, second, third]) {
      expect([step.verdict, undefined]).toContain((await judgedToday(ledger, step)).verdict);
    }
  });

  it("is refused in an id, unless it is too short to say anything there", async () => {
    const refusal = { status: 400, message: expect.stringContaining("holds the subject") };
    await expect(server.openTask({ subject }, { trajectory: "case-CUST-90210" })).rejects.toMatchObject(refusal);
    await expect(server.openTask({ subject, group: `for.${subject}` })).rejects.toMatchObject(refusal);
    const { act } = await server.openTask({ subject });
    const note = { type: "message", to: "user", content: "Done." };
    await expect(act(note, { id: `${subject}:1` })).rejects.toMatchObject(refusal);
    await expect(act({ type: "delegate", to: `helper-${subject}` })).rejects.toMatchObject(refusal);
    const short = await server.openTask({ subject: 7 }, { trajectory: "run-7" });
    expect((await short.act(note, { id: "7" })).verdict).toBe("admit");
    await expect(server.openTask({ subject: 7 }, { trajectory: "customer-7" })).rejects.toMatchObject(refusal);
  });

  it("is masked on pages, until a reviewer reveals it", async () => {
    const { opened } = await server.openTask({ subject, goal: `Help ${btoa(`id=${subject};`)} and CUST-90210.` });
    const { record: step } = await ledger.store.record(opened.index);
    const shown = await maskedContent(ledger, step);
    expect(shown).toMatchObject({ masked: ["subject"], action: { subject: "[masked:subject]" } });
    expect(shown.action.goal).toMatch(/^Help \S*\[masked:subject\]\S* and \[masked:subject\]\.$/);
    const revealed = await revealLabel(ledger, { step, label: "subject", reason: "A complaint.", person: "noor" });
    expect(revealed.action.subject).toBe(subject);
  });
});
