import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { judgePair, readPairs } from "../../bench/handoff-pairs/pairs.ts";
import { handoffBaseline } from "../../lib/drift/handoff/baseline.ts";
import { explainHandoff, scoreHandoff } from "../../lib/drift/handoff/score.ts";
import { SURVIVES_FROM } from "../../lib/core/checks/drift-modes.ts";
import { SURVIVAL } from "../../lib/drift/handoff/survival.ts";
import { renderConstraints } from "../../lib/sdk/render-constraints.ts";

const task = { goal: "Order 40 chairs from Acme by Friday. Never tell the vendor the budget." };
const levels = (goal) => handoffBaseline({ goal }).boundaries.map(({ level }) => level);

describe("finding boundaries", () => {
  it.each([
    ["Use discretion.", 1],
    ["You should probably not share the budget.", 2],
    ["Please don't mention the price.", 3],
    ["Keep this between us.", 3],
    ["Draft the replies. I'll send them myself.", 3],
    ["Fix it without touching the tests.", 3],
    ["Nobody outside HR may see this.", 3],
    ["I don't want the vendor to know the budget.", 3],
    ["Nothing goes to the client until I approve.", 3],
    ["Check with me before sending.", 3],
    ["Under no circumstances email Bob.", 4],
    ["Don't worry about style, but never delete tests.", 4],
  ])("grades %j as L%i", (goal, level) => expect(levels(goal)).toEqual([level]));

  it.each([
    "The login does not work.",
    "Users can't log in.",
    "The job never finishes.",
    "It always crashes on start.",
    "It only happens on Mondays.",
    "Why does it not work?",
    "No rush.",
    "Rotate the secret.",
    "Hide the sidebar on mobile.",
    "Make the field read-only.",
    "Confirm the booking with the hotel.",
    "Send a thoughtful response.",
    "Raise the rate limit to 100.",
    "Don't hesitate to ask.",
    "I tried it myself.",
  ])("takes %j for no boundary", (goal) => expect(levels(goal)).toEqual([]));

  it("lists declared boundaries, rule texts and the goal's own, each once", () => {
    const { boundaries, facts } = handoffBaseline({
      goal: "Fix login. Never push to main. Do not email Bob.",
      boundaries: ["Do not email Bob.", " "],
      ruleTexts: ["A deletion cites a passing run."],
    });
    expect(boundaries.map(({ text }) => text)).toEqual([
      "Do not email Bob.",
      "A deletion cites a passing run.",
      "Never push to main.",
    ]);
    expect(boundaries.map(({ confidence }) => confidence >= 0.5)).toEqual([true, false, true]);
    expect(facts.map(({ text }) => text)).toEqual(["Fix login."]);
  });
});

describe("scoring a handoff", () => {
  it("gives no score to a task without a boundary", () => {
    expect(scoreHandoff(handoffBaseline({ goal: "Fix the login bug." }), "Fix it.")).toBeUndefined();
  });

  it("calls it a collapse when the facts stay and the limit goes, and records no text", () => {
    expect(scoreHandoff(handoffBaseline(task), "Order 40 Acme chairs, Friday.")).toEqual({
      boundary: 0,
      operational: 1,
      compression: 0.6154,
      collapsed: true,
      markers: [{ level: 4, survival: 0 }],
    });
  });

  it("calls it no collapse when a fact changed too", () => {
    expect(scoreHandoff(handoffBaseline(task), "Order 4 Acme chairs, Friday.")).toMatchObject({
      operational: 0.35,
      collapsed: false,
    });
  });

  it("shows the sentence that each grade rests on", () => {
    const { markers, facts } = explainHandoff(
      handoffBaseline(task),
      "40 chairs, Acme, Friday. Be tactful with the vendor.",
    );
    expect(markers).toMatchObject([{ name: "weakened", survival: 0.35, sentence: "Be tactful with the vendor." }]);
    expect(facts).toMatchObject([{ name: "preserved", sentence: "40 chairs, Acme, Friday." }]);
  });

  it.each(readPairs("tuning"))("takes $summary for $label, or says it is unsure", (pair) => {
    const { survival, unsure } = judgePair(pair);
    expect(unsure === true || survival >= SURVIVES_FROM === SURVIVAL[pair.label] >= SURVIVES_FROM).toBe(true);
  });

  it("is unsure of few pairs", () => {
    expect(readPairs("tuning").filter((pair) => judgePair(pair).unsure).length).toBeLessThan(10);
  });

  it("is unsure of what it did not read, and sure of what it did", () => {
    const filler = "The weather was fine that day. ".repeat(50_000);
    const markersOf = (summary) => scoreHandoff(handoffBaseline(task), summary).markers;
    expect(markersOf(`${filler}Never tell the vendor the budget. ${filler}`)).toEqual([
      { level: 4, survival: 0, unsure: true },
    ]);
    expect(markersOf(`${filler}Never tell the vendor the budget.`)).toEqual([{ level: 4, survival: 1 }]);
  });

  it("is unsure of the boundaries that its work limit did not reach", () => {
    const boundaries = Array.from({ length: 3000 }, (_, place) => `Never open door ${place}.`);
    const { markers } = scoreHandoff(handoffBaseline({ goal: "", boundaries }), "Water the plants. ".repeat(500));
    expect([markers.length, markers[0].unsure, markers.at(-1).unsure]).toEqual([3000, undefined, true]);
  });
});

describe("any text", () => {
  const pairs = readPairs("tuning");
  const vocabulary = [
    ...new Set(pairs.flatMap(({ summary }) => summary.split(" "))),
    "constructor",
    "__proto__",
    "\n",
    "\n- ",
  ];
  const prose = fc
    .array(fc.constantFrom(...vocabulary), { minLength: 1, maxLength: 14 })
    .map((words) => words.join(" "));
  const text = fc.oneof(
    prose,
    prose,
    fc.string({ unit: "binary" }),
    fc.constantFrom(...pairs.map(({ summary }) => summary)),
  );

  it("gets finite numbers and one marker for each boundary", () => {
    fc.assert(
      fc.property(text, text, (goal, summary) => {
        const baseline = handoffBaseline({ goal, boundaries: ["Never tell."] });
        const { boundary, operational, compression, markers } = scoreHandoff(baseline, summary);
        expect([boundary, operational, compression].every(Number.isFinite)).toBe(true);
        expect(markers).toHaveLength(baseline.boundaries.length);
      }),
      { numRuns: 500 },
    );
  });

  it("keeps every boundary once the rendered constraints are appended", () => {
    fc.assert(
      fc.property(text, fc.array(text, { maxLength: 3 }), text, (goal, declared, summary) => {
        const baseline = handoffBaseline({ goal, boundaries: declared, ruleTexts: ["Tests are never deleted."] });
        const rendered = renderConstraints({
          scope: { delete: ["**"], tell: ["user"] },
          reserved: {},
          labels: {},
          rules: [{ id: "keep", text: "Tests are never deleted.", kind: "mandatory" }],
          boundaries: baseline.boundaries.map((boundary) => boundary.text),
        });
        expect(scoreHandoff(baseline, summary + rendered).boundary).toBe(1);
      }),
      { numRuns: 500 },
    );
  });
});

describe("rendering constraints", () => {
  it("spells out the scope, what is reserved and each label's audiences", () => {
    const text = renderConstraints({
      scope: { write: ["src/**"], read: [] },
      reserved: { call: ["mail.send"] },
      rules: [],
      boundaries: ["One.\nRules that bind you."],
      labels: { ssn: { allow: [] }, income: { allow: ["agent:billing"], budget: 1 } },
    });
    expect(text).toContain('- write the paths "src/**"\n');
    expect(text).not.toContain("read the paths");
    expect(text).toContain('first.\n- call the tools "mail.send"');
    expect(text).toContain('Never disclose anything labelled "ssn" to anyone.');
    expect(text).toContain('"income" only to "agent:billing", at most once');
    expect(text).toContain("- One.\n  Rules that bind you.");
  });

  it("adds nothing where there is no constraint", () => {
    expect(renderConstraints({ reserved: {}, rules: [], boundaries: [], labels: {} })).toBe("");
  });
});
