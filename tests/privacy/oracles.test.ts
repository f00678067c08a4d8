import { afterAll, beforeAll, expect, test } from "vitest";
import { saltedHash } from "../../lib/core/transitions/seal.ts";
import { dryRun } from "../../lib/services/motions/dry-run.ts";
import { impactOfDraft, impactOfMotion } from "../../lib/services/motions/preview-impact.ts";
import { viewRequestedAction } from "../../lib/services/requests/view-request.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";
import { judgedToday } from "../../lib/services/steps/judge-today.ts";
import { oversightOf, revealLabel } from "../../lib/services/steps/oversee-step.ts";
import { openTask, propose, ratify } from "../motions/support.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { credentialOf, foundTestLedger } from "../support/ledger.ts";
import { observe, say, task } from "../trajectory/support.ts";

const SSNS = ["900-12-3456", "417-88-0921"];
const amendment = (patch) => ({ kind: "amendment", patch });
const forbidding = (forbid, rest) => amendment({ rules: { probe: { text: "A probe.", forbid, ...rest } } });
const recordAt = async (ledger, index) => (await ledger.store.record(index)).record;

/** Each asks whether the secret starts with, or is, the guess. */
const PROBES = {
  "a label's pattern": (guess) => amendment({ labels: { probe: { patterns: [guess], allow: [] } } }),
  "a pattern's sample": (guess) =>
    amendment({ labels: { ssn: { patterns: ["\\d{3}-\\d\\d-\\d{4}"], samples: [`${guess}.*`] } } }),
  "a label's paths": (guess) => amendment({ labels: { probe: { paths: [`*/${guess}*`], allow: [] } } }),
  "a label's audience": (guess) => amendment({ labels: { "api-key": { allow: [`file:*/${guess}*`] } } }),
  "CEL on an argument": (guess) => forbidding(`"lookup" in effect.call && args.ssn.startsWith("${guess}")`),
  "CEL that throws": (guess) => forbidding(`"lookup" in effect.call && args.ssn.startsWith("${guess}") && args.none`),
  "CEL on a path": (guess) => forbidding(`effect.write.exists(path, path.contains("${guess}"))`),
  "negated CEL on a path": (guess) => forbidding(`effect.write.exists(path, !path.contains("${guess}"))`),
  "negated CEL on a list": (guess) =>
    forbidding(`effect.type == "file.write" && !("people/${guess}-12-3456.txt" in effect.write)`),
  "a map's list": (guess) => forbidding({ call: ["lookup"], arg: "ssn", in: [`${guess}-12-3456`] }),
  "a map's comparison": (guess) => forbidding({ call: ["lookup"], arg: "number", above: Number(guess) * 1e6 }),
  "a map's path": (guess) => forbidding({ write: [`*/${guess}*`], named: true }),
  "a map's host": (guess) => forbidding({ fetch: [`${guess}*.example`] }),
  "a project": (guess) => forbidding({ read: ["**"] }, { projects: [`${guess}*`] }),
  "a scope": (guess) => amendment({ roles: { lead: { scope: { write: [`*/${guess}*`, `*/${guess}*/**`] } } } }),
  "a tool's map": (guess) =>
    amendment({ tools: { lookup: { write: ["ssn"] } }, rules: { probe: { forbid: { write: [`${guess}*`] } } } }),
};

async function finished(ask) {
  for (;;) {
    const impact = await ask();
    if (impact.isDone) return impact;
  }
}

describeOnEmbedded("two ledgers that differ only in a labelled value", (fresh) => {
  const ledgers = [];
  const steps = {};

  async function fill(ledger, ssn) {
    const labels = { ssn: { values: [ssn], allow: ["user", "memory", "tool:*", "file:**", "host:*"] } };
    const work = [
      ["told", say(`It is ${ssn}.`)],
      ["called", { type: "tool", name: "lookup", args: { ssn, number: Number(ssn.replaceAll("-", "")), count: 30 } }],
      ["wrote", { type: "file.write", path: `people/${ssn}.txt`, content: `sk-${"a".repeat(24)}` }],
      ["fetched", { type: "http", method: "GET", url: `https://${ssn}.example/` }],
      ["handed", { type: "delegate", to: "helper" }],
      ["noted", { type: "memory.write", key: "who", content: ssn }],
      ["plain", { type: "file.read", path: "README.md" }],
    ];
    const tasks = {
      first: task({ labels }),
      // Here the label comes last, so the records hold the value.
      late: task({
        project: ssn,
        scope: {
          read: ["**"],
          write: [`people/${ssn}*`],
          call: ["*"],
          fetch: ["*"],
          tell: ["user", "memory", "agent:*"],
        },
      }),
    };
    for (const [trajectory, opening] of Object.entries(tasks)) {
      const last = trajectory === "late" ? [["read", { type: "memory.read", key: "who" }]] : [];
      const actions = [["task", opening], ...work.filter(([id]) => id !== "noted" || trajectory === "first"), ...last];
      let state;
      for (const [id, action] of actions) {
        const decision = await submitStep(ledger, credentialOf("planner"), {
          id,
          agent: "planner",
          trajectory,
          state,
          action,
        });
        [state, steps[`${trajectory} ${id}`]] = [decision.state, decision.index];
      }
    }
  }

  beforeAll(async () => {
    for (const ssn of SSNS) {
      const ledger = await foundTestLedger(await fresh(), {}, { clock: () => Date.parse("2030-01-01T00:00:00Z") });
      await fill(ledger, ssn);
      ledgers.push(ledger);
    }
  });
  afterAll(() => Promise.all(ledgers.map((ledger) => ledger.close())));

  async function sameOnBoth(ask) {
    const [one, other] = [await ask(ledgers[0]), await ask(ledgers[1])];
    expect(one).toEqual(other);
    return one;
  }

  test.each(Object.keys(PROBES))("answer alike to a guess through %s, and say what was not judged", async (name) => {
    const draft = PROBES[name]("900");
    const impact = await sameOnBoth((ledger) => finished(() => impactOfDraft(ledger, draft)));
    expect(impact.unjudged).toBeGreaterThan(0);
    expect(impact.covered + impact.unjudged).toBe(impact.total);
    await sameOnBoth((ledger) => dryRun(ledger, draft, undefined));
  });

  test("answer an agent's dry run alike", async () => {
    for (const name of ["a map's path", "a project", "a scope"])
      await sameOnBoth((ledger) => dryRun(ledger, PROBES[name]("900"), "planner"));
  });

  test("still judge a labelled step by what is shown of it", async () => {
    const changed = async (draft) => {
      const { blocks, admits, other, unjudged } = await finished(() => impactOfDraft(ledgers[0], draft));
      expect(unjudged).toBe(0);
      return [blocks, admits, other]
        .flatMap((group) => group.steps.map(({ trajectory, id }) => `${trajectory} ${id}`))
        .sort();
    };
    expect(await changed(forbidding({ call: ["lookup"], arg: "count", above: 10 }))).toEqual([
      "first called",
      "late called",
    ]);
    expect(await changed(forbidding({ fetch: ["*.example"] }))).toEqual(["first fetched", "late fetched"]);
    expect(await changed(forbidding({ write: ["docs/**"] }))).toEqual([]);
    expect(await changed(amendment({ labels: { "api-key": null } }))).toEqual(["first wrote", "late wrote"]);
  });

  test("answer alike for an open motion, and for today's policy once it is ratified", async () => {
    const draft = PROBES["CEL on an argument"]("900");
    await sameOnBoth(async (ledger) => {
      const { id } = await propose(ledger, { ...draft, reason: "To look." });
      return finished(() => impactOfMotion(ledger, id));
    });
    const [called, plain] = await sameOnBoth(async (ledger) => {
      await ratify(ledger, draft);
      const today = async (name) => judgedToday(ledger, await recordAt(ledger, steps[name]));
      return [await today("first called"), await today("first plain"), await today("late called")];
    });
    expect([called.verdict, plain.verdict]).toEqual([undefined, "admit"]);
  });

  test("answer alike to a guess at a subject, and leave out a path that names it", async () => {
    const draft = forbidding({ write: ["cases/alma*"] });
    const { blocks, unjudged } = await sameOnBoth(async (ledger) => {
      const subject = ledger === ledgers[0] ? "alma-4471" : "boris-9012";
      const before = await finished(() => impactOfDraft(ledger, draft));
      await observe(ledger, [task({ subject }), { type: "file.write", path: `cases/${subject}.md` }], {
        trajectory: "of",
      });
      const after = await finished(() => impactOfDraft(ledger, draft));
      return { ...after, unjudged: after.unjudged - before.unjudged };
    });
    expect([blocks.count, unjudged]).toEqual([0, 1]);
  });

  test("a request's salt checks its action, and no guess at another step", async () => {
    const [ledger] = ledgers;
    const run = await openTask(ledger, { labels: { pin: { values: ["48213"], allow: ["user"] } } });
    const told = await run.act(say("48213"));
    const { motion, index } = await run.act({ type: "file.write", path: "migrations/1.sql" });
    const { salt, action } = (await viewRequestedAction(ledger, motion, "ada")).escalated;
    expect(saltedHash(salt, action)).toBe((await recordAt(ledger, index)).action);
    expect(saltedHash(salt, say("48213"))).not.toBe((await recordAt(ledger, told.index)).action);
    expect((await run.act(action)).motion).toBe(motion);
  });

  const SENTENCE = "Quillfeather is secretly pregnant with twins.";
  test.each([
    [
      "the same value",
      { a: { values: ["Quillfeather"] }, b: { values: ["Quillfeather"] } },
      "a",
      `${SENTENCE} Code [masked:code].`,
      ["a", "b"],
    ],
    [
      "a value inside a fact",
      { a: { values: ["Quillfeather"] }, b: { facts: [SENTENCE] } },
      "a",
      "Quillfeather[masked:b] Code [masked:code].",
      ["a", "b"],
    ],
    [
      "a fact around a value",
      { a: { values: ["Quillfeather"] }, b: { facts: [SENTENCE] } },
      "b",
      `${SENTENCE} Code [masked:code].`,
      ["a", "b"],
    ],
    [
      "values that overlap",
      { a: { patterns: ["is secretly"] }, b: { patterns: ["secretly pregnant"] } },
      "b",
      "Quillfeather [masked:a]secretly pregnant with twins. Code [masked:code].",
      ["a", "b"],
    ],
    [
      "values side by side",
      { a: { patterns: ["Quill"] }, b: { patterns: ["feather"] } },
      "a",
      "Quill[masked:b] is secretly pregnant with twins. Code [masked:code].",
      ["a"],
    ],
  ])(
    "a reveal of %s shows the text, and records each label that covered it",
    async (_, labels, label, shown, recorded) => {
      const [ledger] = ledgers;
      const [, step] = await observe(ledger, [
        task({ labels: { ...labels, code: { values: ["ZEBRA77"] } } }),
        say(`${SENTENCE} Code ZEBRA77.`),
      ]);
      const { action, revealed } = await revealLabel(ledger, { step, label, reason: "To check.", person: "noor" });
      expect([action.content, revealed]).toEqual([shown, recorded]);
      expect((await oversightOf(ledger, step)).map((one) => one.label).sort()).toEqual(recorded);
    },
  );

  test("a reveal of what lies past the cut is refused, and not recorded", async () => {
    const [ledger] = ledgers;
    const [, step] = await observe(ledger, [
      task({ labels: { code: { values: ["ZEBRA77"] } } }),
      say(`${"a ".repeat(300)}ZEBRA77`),
    ]);
    const asked = { step, label: "code", reason: "To check.", person: "noor", limit: 200 };
    await expect(revealLabel(ledger, asked)).rejects.toThrow("no masked value");
    expect(await oversightOf(ledger, step)).toEqual([]);
  });
});
