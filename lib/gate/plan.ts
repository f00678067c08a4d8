import { decide } from "../core/checks/decide.ts";
import { mayConfine } from "../core/checks/grants.ts";
import { mappedArguments, toolMapsFor } from "../core/policy/tool-maps.ts";
import { isAdmitted } from "../core/records/decision.ts";
import type { StepFacts } from "../core/records/record.ts";
import type { Plan, TaskAction } from "../core/records/step.ts";
import { checkInputOf, type State } from "../core/transitions/steps.ts";
import { isUnread } from "../extract/shell/effect.ts";
import { touchedAsSpelled } from "../extract/touched-resources.ts";
import { type Asking, type Authority, boundsFor, namedCommands, trustedRunPatterns } from "./run-patterns.ts";
import { termsOf } from "./terms.ts";

/** The part of each entry before its first wildcard, as a plain path. */
export function plainPaths(entries: string[] = []): string[] {
  const paths = entries.flatMap((entry) => {
    const stem = entry.replace(/\/\*\*$/, "");
    const fixed = /^(?:[^*?\\]|\\.)*/s.exec(stem)![0];
    const path = fixed === stem ? stem : fixed.slice(0, Math.max(fixed.lastIndexOf("/"), 0));
    return path === "" ? [] : [path.replace(/\\(.)/gs, "$1")];
  });
  return [...new Set(paths)];
}

/** Lets an adapter that only has a prompt to note leave a task unsent, where it would be a finding. */
export function wouldOpen(
  state: State,
  { agent, action }: { agent: string; action: TaskAction },
  now: number,
): boolean {
  const effect = { type: action.type };
  const facts: StepFacts = { id: "task", agent, source: "gate", action: "", effect, terms: termsOf(action) };
  return isAdmitted(decide(checkInputOf(state, facts, new Date(now).toISOString()), facts));
}

/** Reads an action as judging it would. It decides and records nothing. */
export function planOf(state: Authority, step: Asking): Plan {
  const { policy } = state.governance;
  const touched = touchedAsSpelled(step.action, {
    tools: policy.tools,
    runPatterns: () => trustedRunPatterns(state, step),
    commands: () => namedCommands(state, step),
  });
  return {
    confines: mayConfine(policy, boundsFor(state, step)),
    isUnread: isUnread(touched) || Boolean(touched.opaque?.length),
    run: touched.run ?? [],
    read: plainPaths(touched.contents),
    write: plainPaths(touched.write),
    delete: plainPaths(touched.delete),
    ...(touched.gitFolders?.length && { gitFolders: plainPaths(touched.gitFolders) }),
    ...(step.action.type === "tool" && { arguments: mappedArguments(toolMapsFor(policy.tools, step.action.name)) }),
  };
}
