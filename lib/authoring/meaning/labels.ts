import type { Policy, PolicyLabel, ToolMap } from "../../core/records/policy.ts";
import { VERBS } from "../../core/records/scope.ts";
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
import { isToolPattern, mappedArguments, needsArgument, toolMapsFor } from "../../core/policy/tool-maps.ts";
import { mayBeEasedBy } from "./rules.ts";
import { audienceAllowed } from "../../core/policy/scope.ts";

type Combination = NonNullable<Policy["combinations"]>[string];

const MAY_EASE = " Some rules look at this too, and Holdfast cannot tell whether they would then allow more.";
const MAY_FLOW = " Labelled information could then pass through it to the files and hosts that its label allows.";
const ARGUMENT_KINDS = [
  ["read", "a file that it reads"],
  ["write", "a file that it writes"],
  ["delete", "a file that it deletes"],
  ["run", "a command that it runs"],
  ["fetch", "an address that it contacts"],
] as const;

/** Seeing more of an action narrows, unless a rule takes what is seen as an excuse or as evidence. */
function seesMore(fields: readonly string[], policy: Policy): [Direction, string] {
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

export function toolChanges(policies: Versions<Policy>): Change[] {
  const [tighter, caveat] = seesMore([...VERBS, "labels", "uncertain"], policies.after);
  // A label is judged by the file or host that a tool reaches, once that is known, and no longer by the tool's name.
  const allowsSinks = Object.values(policies.after.labels ?? {}).some(({ allow }: PolicyLabel): boolean =>
    /^(file|host):/m.test((allow ?? []).join("\n")),
  );
  const changed = (entries: Versions<ToolMap | undefined>, id: string, say: Say): void => {
    const isPattern = isToolPattern(id);
    const tool = isPattern ? `every tool that matches ${id}` : `the tool ${id}`;
    // An entry under a tool's own name takes the place of the patterns that match it.
    const [old, now] = (["before", "after"] as const).map((side): ToolMap[] =>
      isPattern ? [entries[side] ?? {}] : toolMapsFor(policies[side].tools, id),
    ) as [ToolMap[], ToolMap[]];
    const [before, after] = [mappedArguments(old), mappedArguments(now)];
    for (const [verb, kind] of ARGUMENT_KINDS) {
      for (const name of without(after[verb], before[verb])) {
        const sentence = `The argument ${quoted(name)} of ${tool} is now checked as ${kind}.`;
        if (allowsSinks && !isPattern && verb !== "read" && verb !== "delete")
          say("unknown", sentence + MAY_FLOW, verb);
        else say(tighter, sentence + caveat, verb);
      }
      for (const name of without(before[verb], after[verb])) {
        say("widens", `The argument ${quoted(name)} of ${tool} is no longer checked as ${kind}.`, verb);
      }
    }
    if (Object.values(before).flat().length === 0 || Object.values(after).flat().length === 0) return;
    if (!isPattern && (entries.before === undefined || entries.after === undefined)) {
      const by = entries.after ? "its own entry, and no longer by a pattern" : "the patterns that match it";
      say("unknown", `The tool ${id} is now read by ${by}.`);
    } else if (needsArgument(old) !== needsArgument(now)) {
      const waits = needsArgument(now) ? "now waits" : "no longer waits";
      say(
        needsArgument(now) ? "narrows" : "widens",
        `A call of ${tool} with none of these arguments ${waits} for a person.`,
      );
    }
  };
  return describeSection<ToolMap>(
    "tools",
    { before: policies.before.tools, after: policies.after.tools },
    {
      added: (after: ToolMap, id: string, say: Say): void => changed({ before: undefined, after }, id, say),
      removed: (before: ToolMap, id: string, say: Say): void => changed({ before, after: undefined }, id, say),
      changed,
    },
  );
}
