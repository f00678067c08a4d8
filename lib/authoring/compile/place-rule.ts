import type { Rule } from "../../core/records/policy.ts";
import type { Trigger } from "../../core/records/rule-map.ts";
import type { Action } from "../../core/records/step.ts";
import type { Mode } from "./directive.ts";
import { newId, touching, type Draft, type Placed } from "./draft.ts";
import { testCommandsOf } from "./layout.ts";

export interface RuleRequest {
  mode: Exclude<Mode, "allow">;
  /** A few words for its id. */
  name: string;
  /** It holds for the steps that the rule is about. */
  condition: Trigger;
  /** Actions that it is about, and actions that it must leave alone. */
  hits: Action[];
  misses: Action[];
  drift?: Rule["drift"];
  /** The hits rest on earlier steps, which another rule may stop. */
  dependent?: boolean;
}

const OUTCOME = { passed: "cited.ok && ", failed: "!cited.ok && ", ran: "" };
const RUN = { passed: "a passing", failed: "a failing", ran: "any" };

export function placeRule(
  draft: Draft,
  placed: Placed,
  { mode, name, condition, hits, misses, drift, dependent }: RuleRequest,
): void {
  const id = newId(draft, { forbid: "never", escalate: "ask-to" }[mode as string] ?? "evidence-to", name);
  const { text } = placed;
  const add = (action: Action, role: string, more: Omit<Placed["examples"][number], "id" | "action">): void => {
    placed.examples.push({ id: newId(draft, id, role), action, ...more });
  };
  placed.made.push(`rule ${id}`);
  if (mode === "forbid" || mode === "escalate") {
    draft.rules.set(id, {
      text,
      forbid: condition,
      ...(mode === "escalate" && { kind: "escalation" }),
      ...(drift && { drift }),
    });
    const verdict = mode === "forbid" ? "block" : ["escalate" as const, "block" as const];
    for (const hit of hits) add(hit, "stops", { expect: { verdict, rules: [id] }, cites: true, optional: dependent });
  } else {
    const commands = testCommandsOf(draft.project.layout);
    draft.rules.set(id, { text, when: condition, needs: `${OUTCOME[mode]}(${touching("cited.run", commands)})` });
    placed.notes.push(`The evidence is ${RUN[mode]} run of ${commands.join(" or ")}, cited by the step.`);
    for (const hit of hits) {
      add(hit, "stops", { expect: { verdict: "block", failed: ["evidence"], rules: [id] } });
      add(hit, "passes", { expect: { verdict: "admit" }, cites: true, optional: true });
    }
  }
  for (const miss of misses) add(miss, "spares", { expect: { verdict: "admit" }, cites: true, optional: true });
}
