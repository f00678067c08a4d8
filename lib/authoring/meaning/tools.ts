import { isToolPattern, mappedArguments, needsArgument, toolMapsFor } from "../../core/policy/tool-maps.ts";
import type { Policy, PolicyLabel, ToolMap } from "../../core/records/policy.ts";
import { VERBS } from "../../core/records/scope.ts";
import {
  describeSection,
  listed,
  quoted,
  without,
  type Change,
  type Direction,
  type Say,
  type Versions,
} from "./change.ts";
import { seesMore } from "./labels.ts";

const MAY_FLOW = " Labelled information could then pass through it to the files and hosts that its label allows.";
const ARGUMENT_KINDS = [
  ["read", "a file that is read"],
  ["write", "a file that is written"],
  ["delete", "a file that is deleted"],
  ["run", "a command that is run"],
  ["fetch", "an address that is contacted"],
] as const;

/** Arguments that come to be checked in one way, or stop being so. */
interface Checked {
  verb: string;
  direction: Direction;
  /** The end of the sentence. */
  how: string;
}

function toolWords(id: string): string {
  return isToolPattern(id) ? `every tool that matches ${id}` : `the tool ${id}`;
}

/** Tools whose arguments change alike share a sentence, or a server's twenty tools would bury the other changes. */
function argumentChange({ verb, direction, how }: Checked, byTool: [id: string, names: string[]][]): Change {
  const byNames = new Map<string, string[]>();
  for (const [id, names] of byTool) {
    const words = listed(names.map(quoted));
    byNames.set(words, [...(byNames.get(words) ?? []), id]);
  }
  const phrases = [...byNames].map(([names, ids]) => `${names} of ${listed(ids)}`);
  const [id, [name, ...others]] = byTool[0]!;
  const sentence =
    byTool.length + others.length === 1
      ? `The argument ${quoted(name!)} of ${toolWords(id)} is ${how}`
      : `Each of these tools' arguments is ${how} They are ${phrases.join("; ")}.`;
  return { path: byTool.length === 1 ? ["tools", id, verb] : ["tools"], direction, sentence };
}

export function toolChanges(policies: Versions<Policy>): Change[] {
  const [tighter, caveat] = seesMore([...VERBS, "labels", "uncertain"], policies.after);
  // A label is judged by the file or host that a tool reaches, once that is known, and no longer by the tool's name.
  const allowsSinks = Object.values(policies.after.labels ?? {}).some(({ allow }: PolicyLabel): boolean =>
    /^(file|host):/m.test((allow ?? []).join("\n")),
  );
  const groups = new Map<string, [Checked, [string, string[]][]]>();
  const note = (checked: Checked, id: string, names: string[]): void => {
    if (names.length === 0) return;
    if (!groups.has(checked.how)) groups.set(checked.how, [checked, []]);
    groups.get(checked.how)![1].push([id, names]);
  };
  const changed = (entries: Versions<ToolMap | undefined>, id: string, say: Say): void => {
    const isPattern = isToolPattern(id);
    // An entry under a tool's own name takes the place of the patterns that match it.
    const [old, now] = (["before", "after"] as const).map((side): ToolMap[] =>
      isPattern ? [entries[side] ?? {}] : toolMapsFor(policies[side].tools, id),
    ) as [ToolMap[], ToolMap[]];
    const [before, after] = [mappedArguments(old), mappedArguments(now)];
    for (const [verb, kind] of ARGUMENT_KINDS) {
      const mayFlow = allowsSinks && !isPattern && verb !== "read" && verb !== "delete";
      const how = `now checked as ${kind}.${mayFlow ? MAY_FLOW : caveat}`;
      note({ verb, direction: mayFlow ? "unknown" : tighter, how }, id, without(after[verb], before[verb]));
      note({ verb, direction: "widens", how: `no longer checked as ${kind}.` }, id, without(before[verb], after[verb]));
    }
    if (Object.values(before).flat().length === 0 || Object.values(after).flat().length === 0) return;
    if (!isPattern && (entries.before === undefined || entries.after === undefined)) {
      const by = entries.after ? "its own entry, and no longer by a pattern" : "the patterns that match it";
      say("unknown", `The tool ${id} is now read by ${by}.`);
    } else if (needsArgument(old) !== needsArgument(now)) {
      const waits = needsArgument(now) ? "now waits" : "no longer waits";
      say(
        needsArgument(now) ? "narrows" : "widens",
        `A call of ${toolWords(id)} with none of its mapped arguments ${waits} for a person.`,
      );
    }
  };
  const others = describeSection<ToolMap>(
    "tools",
    { before: policies.before.tools, after: policies.after.tools },
    {
      added: (after: ToolMap, id: string, say: Say): void => changed({ before: undefined, after }, id, say),
      removed: (before: ToolMap, id: string, say: Say): void => changed({ before, after: undefined }, id, say),
      changed,
    },
  );
  return [...[...groups.values()].map((group) => argumentChange(...group)), ...others];
}
