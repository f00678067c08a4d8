import type { Policy } from "../../core/records/policy.ts";
import type { Directive, Surroundings } from "./directive.ts";
import { newId, type Draft, type Example, type Placed } from "./draft.ts";
import { testCommandsOf } from "./layout.ts";
import { place } from "./place.ts";
import { argumentsWith } from "./samples.ts";

export interface Understood {
  text: string;
  directives: Directive[];
}

export interface Assembly {
  policy: Policy;
  /** One for each instruction, in order. */
  placed: Placed[];
  /** Steps that show each tool's map at work. */
  toolExamples: Example[];
}

export const AGENT = "agent";

/** Starts from what an agent needs to work in a repository. Instructions only take away from that. */
export function assemble(instructions: readonly Understood[], surroundings: Surroundings): Assembly {
  const { tools, layout } = surroundings;
  const scope = {
    read: ["**"],
    write: ["**"],
    delete: ["**"],
    run: ["*", ...testCommandsOf(layout)],
    fetch: ["*"],
    ...(tools.length > 0 && { call: tools.map(({ name }) => name) }),
    tell: ["user", "agent:*", "memory", "log"],
  };
  const draft: Draft = { surroundings, scope, rules: new Map(), labels: new Map(), ids: new Set() };
  const placed = instructions.map(({ text }): Placed => ({ text, made: [], notes: [], examples: [] }));
  // Permissions come last, so that the order of the sentences cannot let one outrank a limit.
  for (const permissions of [false, true]) {
    instructions.forEach(({ directives }, index) => {
      for (const directive of directives) {
        if ((directive.mode === "allow") === permissions) place(draft, placed[index] as Placed, directive);
      }
    });
  }
  const mapped = tools.filter(({ map }) => Object.keys(map).length > 0);
  const policy: Policy = {
    roles: { worker: { scope: draft.scope } },
    agents: { [AGENT]: { role: "worker", opensTasks: true } },
    ...(mapped.length > 0 && { tools: Object.fromEntries(mapped.map(({ name, map }) => [name, map])) }),
    ...(draft.labels.size > 0 && {
      labels: Object.fromEntries([...draft.labels].map(([name, { label }]) => [name, label])),
    }),
    ...(draft.rules.size > 0 && { rules: Object.fromEntries(draft.rules) }),
  };
  return { policy, placed, toolExamples: toolExamplesOf(draft) };
}

/** An argument that is mapped cannot lead out of the workspace; one that is not would be admitted. */
function toolExamplesOf(draft: Draft): Example[] {
  const strays: Record<string, string> = { run: "cat ../outside.txt", fetch: "not a URL" };
  return draft.surroundings.tools.flatMap(({ name, map }) => {
    const verbs = new Map(
      Object.entries(map).flatMap(([verb, names]) => names.map((argument) => [argument, verb] as const)),
    );
    return [...verbs].map(([argument, verb]): Example => ({
      id: newId(draft, "tool", name, argument),
      action: { type: "tool", name, args: argumentsWith(argument, strays[verb] ?? "../outside.txt") },
      expect: { verdict: verb === "fetch" ? ["escalate", "block"] : "block", failed: ["scope"] },
    }));
  });
}
