import type { Action } from "../../core/records/step.ts";
import type { Directive } from "./directive.ts";
import { touching, type Draft, type Placed } from "./draft.ts";
import { placeLabel } from "./place-label.ts";
import { placeReach } from "./place-reach.ts";
import { placeRule } from "./place-rule.ts";

const DESTROYERS = ["dd", "mkfs*", "shred", "truncate", "git reset", "git clean"];

/** Adds what a directive asks for to the draft, and notes it, with its examples, in `placed`. */
export function place(draft: Draft, placed: Placed, { mode, activity }: Directive): void {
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
        condition: `size(effect.delete) > 0 || ${touching("effect.run", DESTROYERS)}`,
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
        condition: `${touching("effect.call", [tool])} && args.${argument} > ${over.toFixed(Number.isInteger(over) ? 1 : 6)}`,
        hits: [calling(over + 1)],
        misses: [calling(over)],
      });
    }
  }
}
