import type { Policy, PolicyLabel } from "../../core/records/policy.ts";
import {
  counted,
  describeSection,
  listed,
  quoted,
  without,
  type Change,
  type Direction,
  type Say,
  type Versions,
} from "./change.ts";
import { covers } from "../../core/policy/glob/glob.ts";
import { mayBeEasedBy } from "./rules.ts";
import { audienceAllowed } from "../../core/policy/scope.ts";

type Combination = NonNullable<Policy["combinations"]>[string];

const MAY_EASE = " Some rules look at this too, and Holdfast cannot tell whether they would then allow more.";
const SPARED = [
  ["samples", "text that matches"],
  ["except", "the files"],
] as const;

/** Seeing more of an action narrows, unless a rule takes what is seen as an excuse or as evidence. */
export function seesMore(fields: readonly string[], policy: Policy): [Direction, string] {
  return mayBeEasedBy(fields, policy) ? ["unknown", MAY_EASE] : ["narrows", ""];
}

function all(texts: readonly string[]): string {
  return listed(texts.map(quoted));
}

function termsChanged({ before, after }: Versions<PolicyLabel>, what: string, say: Say): void {
  const beyond = (allow: string[] = [], others: string[] = []): string[] =>
    allow.filter((audience: string): boolean => !audienceAllowed(others, audience));
  const [gained, lost] = [beyond(after.allow, before.allow), beyond(before.allow, after.allow)];
  if (gained.length > 0) say("widens", `${what} may now reach ${all(gained)}.`, "allow");
  if (lost.length > 0) {
    say(
      "narrows",
      `${what} may no longer reach ${all(lost)}${after.allow?.length ? `, but only ${all(after.allow)}` : ""}.`,
      "allow",
    );
  }
  if (before.budget === after.budget) return;
  const often = (budget: number | undefined): string =>
    budget === undefined ? "any number of times" : counted(budget, "time");
  const direction = (after.budget ?? Infinity) > (before.budget ?? Infinity) ? "widens" : "narrows";
  say(
    direction,
    `${what} may be disclosed ${often(after.budget)} in a task, instead of ${often(before.budget)}.`,
    "budget",
  );
}

export function labelChanges(policies: Versions<Policy>): Change[] {
  const [tighter, caveat] = seesMore(["labels"], policies.after);
  const changed = ({ before, after }: Versions<PolicyLabel>, id: string, say: Say): void => {
    const [added, dropped] = [without(after.patterns, before.patterns), without(before.patterns, after.patterns)];
    if (added.length > 0 && dropped.length > 0) {
      say(
        "unknown",
        `The label ${id} looks for ${all(added)} instead of ${all(dropped)}. Holdfast cannot tell whether that finds more or less.`,
        "patterns",
      );
    } else if (added.length > 0)
      say(tighter, `The label ${id} also protects text that matches ${all(added)}.${caveat}`, "patterns");
    else if (dropped.length > 0)
      say("widens", `The label ${id} no longer protects text that matches ${all(dropped)}.`, "patterns");
    const beyond = (paths: string[] = [], others: string[] = []): string[] =>
      paths.filter((path: string): boolean => !covers("read", others, path));
    const [gained, lost] = [beyond(after.paths, before.paths), beyond(before.paths, after.paths)];
    if (gained.length > 0) say(tighter, `The label ${id} now protects the files ${all(gained)}.${caveat}`, "paths");
    if (lost.length > 0) say("widens", `The label ${id} no longer protects all of the files ${all(lost)}.`, "paths");
    for (const [part, what] of SPARED) {
      const [more, fewer] = [without(after[part], before[part]), without(before[part], after[part])];
      if (more.length > 0) say("widens", `The label ${id} now leaves out ${what} ${all(more)}.`, part);
      if (fewer.length > 0) say(tighter, `The label ${id} no longer leaves out ${what} ${all(fewer)}.${caveat}`, part);
    }
    if (!before.named !== !after.named) {
      const folders = after.named
        ? "only the whole project and the folders that it names"
        : "any folder that its paths reach";
      const cases = after.named ? "also" : "no longer";
      say(
        after.named ? "widens" : "unknown",
        `The label ${id} now takes ${folders} to hold its files, and ${cases} matches their paths in any letter case.`,
        "named",
      );
    }
    termsChanged({ before, after }, `Information labelled ${id}`, say);
  };
  return describeSection<PolicyLabel>(
    "labels",
    { before: policies.before.labels, after: policies.after.labels },
    {
      added: ({ allow }: PolicyLabel, id: string, say: Say): void =>
        say(
          tighter,
          `The label ${id} is added. What it matches may reach ${allow?.length ? `only ${all(allow)}` : "nobody"}.${caveat}`,
        ),
      removed: (_label: PolicyLabel, id: string, say: Say): void =>
        say("widens", `The label ${id} is removed, and what it matched is no longer protected by it.`),
      changed,
    },
  );
}

export function combinationChanges(policies: Versions<Policy>): Change[] {
  return describeSection<Combination>(
    "combinations",
    { before: policies.before.combinations, after: policies.after.combinations },
    {
      added: ({ labels, max }: Combination, _id: string, say: Say): void =>
        say("narrows", `No one may learn more than ${max} of ${listed(labels)} in a task.`),
      removed: ({ labels }: Combination, id: string, say: Say): void =>
        say("widens", `The limit ${id} on learning ${listed(labels)} together is removed.`),
      changed: ({ before, after }: Versions<Combination>, id: string, say: Say): void => {
        const [gained, lost] = [without(after.labels, before.labels), without(before.labels, after.labels)];
        if (gained.length > 0) say("narrows", `The limit ${id} also counts ${listed(gained)}.`, "labels");
        if (lost.length > 0) say("widens", `The limit ${id} no longer counts ${listed(lost)}.`, "labels");
        if (before.max === after.max) return;
        say(
          after.max > before.max ? "widens" : "narrows",
          `One audience may learn ${after.max} of ${listed(after.labels)} in a task, instead of ${before.max}.`,
          "max",
        );
      },
    },
  );
}
