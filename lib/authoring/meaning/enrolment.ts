import { isOpenTo } from "../../core/checks/listed.ts";
import { enrolmentOf, lifetimeOf } from "../../core/records/enrolment.ts";
import { own } from "../../core/records/json.ts";
import type { Enrolment, Policy } from "../../core/records/policy.ts";
import { counted, describeSection, listed, spelled, without, type Change, type Say, type Versions } from "./change.ts";
import { abilities } from "./roles.ts";

function enrollers(policy: Policy, role: string): string[] {
  const everyone = Object.keys({ ...policy.authorities, ...policy.people });
  return everyone.filter((person) => isOpenTo(policy, { person, role })).sort();
}

/** It also speaks when only the people change, since `everyone` takes in each newcomer. */
function whoChanged(policies: Versions<Policy>, { before, after }: Versions<Enrolment>, role: string, say: Say): void {
  const [old, next] = [enrollers(policies.before, role), enrollers(policies.after, role)];
  const [gained, lost, agents] = [without(next, old), without(old, next), `agents of the role ${role}`];
  if (gained.length > 0) say("widens", `${listed(gained)} can now enrol ${agents}, with no vote.`, "who");
  if (lost.length > 0) {
    say("narrows", `${listed(lost)} can no longer enrol ${agents}, and any that they enrolled end for good.`, "who");
  }
  if ((before.who === "everyone") === (after.who === "everyone")) return;
  if (after.who === "everyone") say("widens", `Whoever is added to the policy later can enrol ${agents}.`, "who");
  else say("narrows", `Being added to the policy is no longer enough to enrol ${agents}.`, "who");
}

function limitsChanged({ before, after }: Versions<Enrolment>, role: string, say: Say): void {
  const [old, next] = [enrolmentOf(before), enrolmentOf(after)];
  const longer = lifetimeOf(after) - lifetimeOf(before);
  if (longer !== 0) {
    const lasts = `${spelled(next.lifetime)} instead of ${spelled(old.lifetime)}`;
    const when = longer > 0 ? "from its next renewal" : "counted from this change at the latest";
    const sentence = `An enrolled credential of the role ${role} lasts ${lasts}, ${when}.`;
    say(longer > 0 ? "widens" : "narrows", sentence, "lifetime");
  }
  if (next.most === old.most) return;
  const sentence = `A person can have ${counted(next.most, "enrolled agent")} of the role ${role} instead of ${old.most}.`;
  if (next.most > old.most) say("widens", sentence, "most");
  else say("narrows", `${sentence} Those that they have go on.`, "most");
}

export function enrolmentChanges(policies: Versions<Policy>): Change[] {
  const { before, after } = policies;
  return describeSection<Enrolment>(
    "enrolment",
    { before: before.enrolment, after: after.enrolment },
    {
      added: (entry: Enrolment, role: string, say: Say): void => {
        const { who, lifetime, most } = enrolmentOf(entry);
        const people = who === "everyone" ? "Everyone in the policy, now or later," : listed(who);
        const may = abilities(own(after.roles, role)?.scope ?? {});
        say(
          "widens",
          `${people} can enrol up to ${counted(most, "agent")} of the role ${role} each, with no vote. Such an agent opens tasks, and its credential lasts ${spelled(lifetime)} unless it is renewed. It may ${may}.`,
        );
      },
      removed: (_entry: Enrolment, role: string, say: Say): void =>
        say("narrows", `Nobody can enrol an agent of the role ${role}, and all that were enrolled end for good.`),
      changed: (entries: Versions<Enrolment>, role: string, say: Say): void => {
        whoChanged(policies, entries, role, say);
        limitsChanged(entries, role, say);
      },
    },
  );
}
