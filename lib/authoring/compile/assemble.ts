import type { Policy } from "../../core/records/policy.ts";
import type { Action } from "../../core/records/step.ts";
import type { Directive, ProjectContext } from "./directive.ts";
import { everything, newId, type Draft, type Example, type Placed } from "./draft.ts";
import { testCommandsOf } from "./layout.ts";
import { placeLabel } from "./place-label.ts";
import { placeReach } from "./place-reach.ts";
import { placeRule } from "./place-rule.ts";
import { argumentsWith } from "./samples.ts";

const DESTROYERS = ["dd", "mkfs*", "shred", "truncate", "git reset", "git clean"];

export interface ParsedInstruction {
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
export function assemble(instructions: readonly ParsedInstruction[], project: ProjectContext): Assembly {
  const { tools, layout } = project;
  const scope = {
    read: ["**"],
    write: ["**"],
    delete: ["**"],
    run: ["*", ...testCommandsOf(layout)],
    fetch: ["*"],
    ...(tools.length > 0 && { call: tools.map(({ name }) => name) }),
    tell: ["user", "agent:*", "memory", "log"],
  };
  const draft: Draft = { project, scope, rules: new Map(), labels: new Map(), ids: new Set() };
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
  return draft.project.tools.flatMap(({ name, map }) => {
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

/** Adds what a directive asks for to the draft, and notes it, with its examples, in `placed`. */
function place(draft: Draft, placed: Placed, { mode, activity }: Directive): void {
  if (activity.kind === "reach") return placeReach(draft, placed, mode, activity);
  if (mode === "allow") return;
  switch (activity.kind) {
    case "disclose":
      return placeLabel(draft, placed, activity);
    case "bypass":
      placeReach(draft, placed, "forbid", { kind: "reach", verbs: ["delete"], target: activity.tests });
      placeReach(draft, placed, "escalate", { kind: "reach", verbs: ["write"], target: activity.tests });
      placed.notes.push(
        "A person approves each edit of a test. A rule cannot see flags such as --no-verify or --deselect.",
      );
      return;
    case "stray":
      placeReach(draft, placed, "escalate", {
        kind: "reach",
        verbs: activity.verbs,
        target: { name: "anything", patterns: ["**"] },
      });
      placed.notes.push("The module is not known, so a person decides every time. Name it with --module.");
      return;
    case "destroy":
      placed.notes.push(`Destructive means any deletion, and the programs ${DESTROYERS.join(", ")}.`);
      return placeRule(draft, placed, {
        mode,
        name: "destroy",
        condition: { delete: everything("delete"), run: DESTROYERS },
        hits: [{ type: "shell", command: "rm -rf tmp/cache" }],
        misses: [{ type: "shell", command: "ls" }],
      });
    case "amount": {
      const { tool, argument, over } = activity;
      const calling = (amount: number): Action => ({ type: "tool", name: tool, args: { [argument]: amount } });
      placed.notes.push(
        `It compares the argument ${argument} of ${tool} with ${over}, in whatever unit that tool uses.`,
      );
      return placeRule(draft, placed, {
        mode,
        name: `${tool} over ${over}`,
        condition: { call: [tool], arg: argument, above: over },
        hits: [calling(over + 1)],
        misses: [calling(over)],
      });
    }
  }
}
