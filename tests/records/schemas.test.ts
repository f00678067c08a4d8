import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { z } from "zod";
import { parseWith } from "../../lib/core/records/schemas/parse.ts";
import { policySchema } from "../../lib/core/records/schemas/policy.ts";
import { actionSchema, eventBatchSchema, observedStepSchema, stepSchema } from "../../lib/gate/schemas/step.ts";
import { describeWithShared, sharedPath } from "../support/shared-data.ts";

const step = { id: "s", agent: "a", trajectory: "t", action: { type: "shell", command: "ls" } };
const event = { id: "e", time: 1, nonce: "n", action: step.action };
const batchOf = (events) => ({ agent: "a", trajectory: "t", from: 0, events, head: "0".repeat(64), signature: "s" });
const task = (fields) => ({ type: "task", goal: "g", ...fields });
const tool = (args) => ({ type: "tool", name: "t", args });
const ruled = (rule) => ({ rules: { r: { text: "t", ...rule } } });

function refusalOf(schema, value) {
  try {
    parseWith(schema, value);
  } catch (error) {
    expect(error.code).toBe("invalid");
    expect(error.message).not.toMatch(/SECRET/);
    return error.message;
  }
  return "accepted";
}

describeWithShared("scenarios", "the example scenarios", () => {
  it("fit the shapes", () => {
    const actions = [];
    for (const name of readdirSync(sharedPath("scenarios"))) {
      const file = parse(readFileSync(sharedPath("scenarios", name), "utf8"), { merge: true });
      const policy = file.steps ? file.policy : file;
      if (typeof policy !== "string") expect(refusalOf(policySchema, policy), name).toBe("accepted");
      actions.push(...(file.steps ?? []).flatMap((each) => each.action ?? []));
    }
    expect(actions.length).toBeGreaterThan(50);
    for (const action of actions) expect(refusalOf(actionSchema, action)).toBe("accepted");
  });
});

describe("parsing", () => {
  it.each([
    '{"type":"tool","name":"mcp__a/b c","args":{"__proto__":{"a":[null,1e21]}}}',
    '{"type":"http","method":"get","url":"x","headers":{"__proto__":"a"},"body":null}',
    '{"type":"memory.write","key":"any text/ü\\u0000","content":"\\u0000"}',
    '{"type":"task","goal":"","labels":{"constructor":{"values":[1,"a"],"facts":["f"]}}}',
    '{"type":"message","to":"agent:a.b@c","content":""}',
  ])("returns %s itself, untouched", (text) => {
    const action = JSON.parse(text);
    expect(parseWith(actionSchema, action)).toBe(action);
    expect(action).toEqual(JSON.parse(text));
  });

  it.each([
    [{ type: "SECRET" }, "action.type must be one of: task, "],
    [{ type: "shell" }, "action.command is missing"],
    [{ type: "shell", command: "x", cwd: null }, "action.cwd must be text"],
    [{ type: "shell", command: "x", comand: "SECRET" }, "action.comand is not known"],
    [{ type: "shell", command: "x", "SECRET \u001b": 1 }, "action.(a key not shown) is not known"],
    [JSON.parse('{"type":"shell","command":"x","__proto__":{}}'), "action.__proto__ is not known"],
    [JSON.parse('{"type":"http","method":"GET","url":"x","headers":{"__proto__":{}}}'), "must be text"],
    [{ type: "shell", command: "SECRET\ud800" }, "action.command holds a lone surrogate"],
    [{ type: "message", to: "agent:*", content: "" }, "action.to must be user, memory, log, or agent:"],
    [{ type: "message", to: "host:SECRET", content: "" }, "action.to must be"],
    [{ type: "memory.read", key: "" }, "action.key must not be empty"],
    [{ type: "memory.read", key: "k".repeat(513) }, "action.key must have at most 512 characters"],
    [{ type: "file.read", path: "p".repeat(4097) }, "action.path must have at most 4096 characters"],
    [task({ uses: "1" }), "action.uses must be a number"],
    [task({ uses: 1.5 }), "action.uses must be a whole number"],
    [task({ expires: "SECRET" }), "action.expires must be a duration"],
    [task({ scope: { read: "**" } }), "action.scope.read must be a list"],
    [task({ scope: { tell: ["user", "SECRET"] } }), "action.scope.tell[1] must be user"],
    [task({ labels: { "SECRET 1": {} } }), "action.labels has a key that must be an id"],
    [task({ labels: Object.fromEntries(Array.from({ length: 1001 }, (_, at) => [at, {}])) }), "at most 1000 entries"],
    [task(ruled({ permit: "true" })), "action.rules.r.permit is not allowed"],
    [tool([]), "action.args must be an object"],
    [tool({ n: [2 ** 53] }), "action.args.n[0] is a number out of range"],
    [tool({ at: new Date(0) }), "action.args.at is not a JSON value"],
    [tool({ deep: JSON.parse("[".repeat(62) + "]".repeat(62)) }), "nested more than 64 deep"],
  ])("names the fault in action %#", (action, message) => {
    expect(refusalOf(stepSchema, { ...step, action })).toContain(message);
  });

  it.each([
    [{}, "accepted"],
    [ruled({ when: "a", needs: "b", until: "2030-01-01T00:00:00+01:00" }), "accepted"],
    [ruled({ permit: "a", until: "2030-01-01" }), "accepted"],
    ...[{}, { forbid: "a", permit: "b" }, { when: "a" }, { forbid: "a", needs: "b" }].map((rule) => [
      ruled(rule),
      "exactly one of",
    ]),
    ...["2030-01-01T00:00:00", "2030-02-30", "soon"].map((until) => [
      ruled({ forbid: "a", until }),
      "until must be a date",
    ]),
    [{ labels: { l: { values: ["SECRET"] } } }, "labels.l.values is not known"],
    [{ labels: { l: { facts: ["SECRET"] } } }, "labels.l.facts is not known"],
    [{ agents: { a: { role: "r", tokens: ["SECRET"] } } }, "agents.a.tokens[0] must be sha256:"],
    [{ ratification: { quorum: 0 } }, "ratification.quorum must be at least 1"],
    [JSON.parse('{"roles":{"__proto__":{"scope":{}}}}'), "roles has a key that must be an id"],
    [[], "The input must be an object."],
  ])("judges the policy %j", (policy, message) => expect(refusalOf(policySchema, policy)).toContain(message));

  it("keeps a state token to a gated step, and a time to an observed one", () => {
    const verdicts = (fields) =>
      [stepSchema, observedStepSchema].map((schema) => refusalOf(schema, { ...step, ...fields }));
    expect(verdicts({ state: "x", grant: undefined })).toEqual(["accepted", "The field state is not known."]);
    expect(verdicts({ time: "x" })).toEqual(["The field time is not known.", "accepted"]);
  });

  it("takes 1 to 1,000 events", () => {
    expect([0, 1, 1000, 1001].map((count) => refusalOf(eventBatchSchema, batchOf(Array(count).fill(event))))).toEqual([
      "The field events must not be empty.",
      "accepted",
      "accepted",
      "The field events must have at most 1000 items.",
    ]);
  });

  it.each([
    [
      "a list with a bad first item",
      (items) => [eventBatchSchema, batchOf(items.slice(0, 1000).with(0, { ...event, id: "" }))],
    ],
    [
      "a batch with an unknown key",
      (items) => [eventBatchSchema, batchOf(items.slice(0, 9).with(0, { ...event, z: 1 }))],
    ],
    ["a table past its limit", (items) => [actionSchema, task({ rules: { ...items } })]],
  ])("does not check the rest of %s", (_, wrap) => {
    let reads = 0;
    // Not enumerable, so that only the schema reads them.
    const counted = { get: () => void reads++ };
    const items = Array(1001).fill(Object.defineProperties({}, { id: counted, text: counted }));
    expect(refusalOf(...wrap(items))).toMatch(/must|not known/);
    expect(reads).toBe(0);
  });
});

it.each(Object.entries({ stepSchema, observedStepSchema, eventBatchSchema, policySchema }))(
  "%s becomes a closed JSON Schema",
  (_, schema) => {
    const generated = z.toJSONSchema(schema, { io: "input" });
    expect(generated.additionalProperties).toBe(false);
    for (const property of Object.values(generated.properties)) expect(property.description).toBeTruthy();
  },
);
