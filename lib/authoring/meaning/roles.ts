import { own } from "../../core/records/json.ts";
import type { Policy, Role } from "../../core/records/policy.ts";
import { VERBS, type Scope, type Verb } from "../../core/records/scope.ts";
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
import { widerThan, type Reach } from "../../core/policy/scope.ts";

const DOING: Readonly<Record<Verb, string>> = {
  read: "read",
  write: "write to",
  delete: "delete",
  run: "run",
  fetch: "contact",
  call: "use",
  tell: "send information to",
};
const PLACES = {
  "**": "anything in the workspace",
  "/**": "anything on the disk",
  "~*/**": "anything in a home folder",
};
const PLAIN_NAMES: Readonly<Record<Verb, Readonly<Record<string, string>>>> = {
  read: PLACES,
  write: PLACES,
  delete: PLACES,
  run: { "*": "any program" },
  fetch: { "*": "any host" },
  call: { "*": "any tool" },
  tell: { user: "the user", "agent:*": "any agent", memory: "memory", log: "the log" },
};

function things(verb: Verb, patterns: string[]): string {
  return listed(patterns.map((pattern: string): string => own(PLAIN_NAMES[verb], pattern) ?? quoted(pattern)));
}

function beyond(verb: Verb, patterns: string[] = [], others: string[] = []): string[] {
  return widerThan({ [verb]: patterns }, { [verb]: others }).map(({ entry }: Reach): string => entry);
}

export function abilities(scope: Scope): string {
  const phrases = VERBS.flatMap((verb: Verb): string | [] =>
    scope[verb]?.length ? `${DOING[verb]} ${things(verb, scope[verb])}` : [],
  );
  return phrases.length === 0 ? "do nothing" : phrases.join("; ");
}

/** A program that only `*` allows may need a person's approval each time, so naming it is a change even under `*`. */
function namedPrograms(scope: Scope): string[] {
  return (scope.run ?? []).filter((pattern: string): boolean => !/^ *\*+( |$)/.test(pattern));
}

export function scopeChanged({ before, after }: Versions<Scope>, who: string, say: Say): void {
  for (const verb of VERBS) {
    const [gained, lost] = [beyond(verb, after[verb], before[verb]), beyond(verb, before[verb], after[verb])];
    if (gained.length > 0) say("widens", `${who} may now ${DOING[verb]} ${things(verb, gained)}.`, verb);
    if (lost.length > 0) {
      const left = after[verb]?.length ? `, but only ${things(verb, after[verb])}` : "";
      say("narrows", `${who} may no longer ${DOING[verb]} ${things(verb, lost)}${left}.`, verb);
    }
    if (verb !== "run") continue;
    const [old, next] = [namedPrograms(before), namedPrograms(after)];
    const [named, unnamed] = [without(beyond(verb, next, old), gained), without(beyond(verb, old, next), lost)];
    const unless = "if it is a program that Holdfast does not know";
    if (named.length > 0)
      say("widens", `${who} no longer needs a person's approval to run ${things(verb, named)}, even ${unless}.`, verb);
    if (unnamed.length > 0)
      say("narrows", `${who} needs a person's approval to run ${things(verb, unnamed)}, ${unless}.`, verb);
  }
}

const CONFINED = "run code that Holdfast cannot read without asking, if it runs confined";

const OWNER_APPROVES = "have its owner approve a command whose effect Holdfast cannot tell";

export function settingsChanged({ before, after }: Versions<Role | undefined>, who: string, say: Say): void {
  if (!before?.confine && after?.confine) say("widens", `${who} may now ${CONFINED}.`, "confine");
  if (before?.confine && !after?.confine) say("narrows", `${who} may no longer ${CONFINED}.`, "confine");
  if (Boolean(before?.ownerApproves) === Boolean(after?.ownerApproves)) return;
  const [direction, may] = after?.ownerApproves ? (["widens", "now"] as const) : (["narrows", "no longer"] as const);
  say(direction, `${who} may ${may} ${OWNER_APPROVES}.`, "ownerApproves");
}

export function roleChanges({ before, after }: Versions<Policy>): Change[] {
  // A role gives nothing until an agent has it, and that agent's own change says which way things move.
  return describeSection<Role>(
    "roles",
    { before: before.roles, after: after.roles },
    {
      added: ({ scope, confine, ownerApproves }: Role, id: string, say: Say): void =>
        say(
          "neutral",
          `The role ${id} is added. An agent that has it may ${abilities(scope)}.${confine ? ` It may ${CONFINED}.` : ""}${ownerApproves ? ` It may ${OWNER_APPROVES}.` : ""}`,
        ),
      removed: (_role: Role, id: string, say: Say): void =>
        say("neutral", `The role ${id} is removed. No agent has it any more.`),
      changed: (role: Versions<Role>, id: string, say: Say): void => {
        settingsChanged(role, `An agent with the role ${id}`, say);
        scopeChanged(
          { before: role.before.scope, after: role.after.scope },
          `An agent with the role ${id}`,
          (direction: Direction, sentence: string, ...verb: string[]): void =>
            say(direction, sentence, "scope", ...verb),
        );
      },
    },
  );
}
