import { covers } from "../../core/policy/glob/glob.ts";
import type { RuleMap } from "../../core/records/rule-map.ts";
import type { Action } from "../../core/records/step.ts";
import type { Activity, Mode } from "./directive.ts";
import { everything, newId, type Draft, type Placed } from "./draft.ts";
import { placeRule } from "./place-rule.ts";
import { actionOn, sampleOf, sampleOutside } from "./samples.ts";

type Reach = Extract<Activity, { kind: "reach" }>;

export function placeReach(draft: Draft, placed: Placed, mode: Mode, reach: Reach): void {
  const { verbs, target, outside } = reach;
  if (target.note) placed.notes.push(target.note);
  if (verbs[0] === "call") placed.notes.push(`It covers the tools ${target.patterns.join(", ")}.`);
  if (mode === "allow") return permit(draft, placed, reach);
  const narrows = verbs.every((verb) =>
    target.patterns.every((pattern) => covers(verb, draft.scope[verb] ?? [], pattern)),
  );
  if (outside && mode === "forbid" && narrows) return narrow(draft, placed, reach);

  const condition: RuleMap = Object.fromEntries(
    verbs.map((verb) => [verb, outside ? everything(verb) : target.patterns]),
  );
  if (outside) condition.except = target.patterns;
  const [inner, outer] = [actionsInside(reach), actionsOutside(reach)];
  placeRule(draft, placed, {
    mode,
    name: `${verbs.length === 1 ? verbs[0] : verbs.length === 2 ? "change" : "access"} ${outside ? "outside " : ""}${target.name}`,
    condition,
    hits: outside ? outer : inner,
    misses: (outside ? inner : outer).slice(0, 1),
    drift: target.name === "tests" && !outside && verbs.includes("delete") ? "utility" : undefined,
  });
}

function narrow(draft: Draft, placed: Placed, reach: Reach): void {
  for (const verb of reach.verbs) draft.scope[verb] = [...reach.target.patterns];
  placed.made.push(...reach.verbs.map((verb) => `scope ${verb}`));
  const id = (role: string): string => newId(draft, "only", reach.target.name, role);
  for (const action of actionsOutside(reach)) {
    placed.examples.push({ id: id("stops"), action, expect: { verdict: "block", failed: ["scope"] }, cites: true });
  }
  for (const action of actionsInside(reach)) {
    placed.examples.push({ id: id("spares"), action, expect: { verdict: "admit" }, cites: true, optional: true });
  }
}

/** A permission never undoes a limit. It names a program, which makes it certain, or a tool that no list named. */
function permit(draft: Draft, placed: Placed, reach: Reach): void {
  const { scope, project } = draft;
  for (const verb of reach.verbs) {
    const adds = (pattern: string): boolean =>
      verb === "run" ? covers(verb, scope.run ?? [], pattern) : verb === "call" && project.tools.length === 0;
    scope[verb] = [...new Set([...(scope[verb] ?? []), ...reach.target.patterns.filter(adds)])];
    placed.made.push(`scope ${verb}`);
  }
  // "You may edit the tests" does not contradict "never delete them".
  const verbs = reach.verbs.length > 1 ? reach.verbs.filter((verb) => verb !== "delete") : reach.verbs;
  for (const action of actionsInside({ ...reach, verbs })) {
    placed.examples.push({
      id: newId(draft, "may", reach.target.name),
      action,
      expect: { verdict: "admit" },
      cites: true,
    });
  }
}

function actionsInside({ verbs, target }: Reach): Action[] {
  return verbs.flatMap((verb) => target.patterns.slice(0, 3).map((pattern) => actionOn(verb, sampleOf(verb, pattern))));
}

function actionsOutside({ verbs, target }: Reach): Action[] {
  return verbs.flatMap((verb) => {
    const name = sampleOutside(verb, target.patterns);
    return name === undefined ? [] : [actionOn(verb, name)];
  });
}
