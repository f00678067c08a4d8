import type { Governance, Motion } from "../../core/governance/state.ts";
import { tallyOf } from "../../core/governance/tally.ts";
import { isJsonObject, own } from "../../core/records/json.ts";
import { keysOf } from "../../core/records/people.ts";
import type { Agent, Person } from "../../core/records/policy.ts";
import { proposerNameOf } from "./names.ts";

/** How far an open amendment has come. */
export interface Awaited {
  motion: string;
  approvals: number;
  needed: number;
  proposedBy: string;
  time: string;
}

export type AwaitedAgent = Awaited & Pick<Agent, "role" | "owner"> & { id: string };
export type AwaitedPerson = Awaited & Partial<Omit<Person, "keys">> & { id: string; authority: boolean };
export type AwaitedKey = Awaited & { id: string; key: string };

const OF_PEOPLE = ["authorities", "people"] as const;

/** The entries that a motion writes in one section, without those that it removes. */
export function entriesOf<Entry>({ record: { body } }: Motion, section: string): [string, Partial<Entry>][] {
  const entries = body.kind === "amendment" ? body.patch[section] : undefined;
  if (!isJsonObject(entries)) return [];
  return Object.entries(entries).filter(([, entry]) => isJsonObject(entry)) as [string, Partial<Entry>][];
}

export function openAmendments(governance: Governance, now: number): [Motion, Awaited][] {
  const motions = [...governance.motionIndex.onPolicy].map((id) => governance.motions.get(id)!);
  return motions
    .sort((first, second) => first.record.index - second.record.index)
    .flatMap((motion): [Motion, Awaited][] => {
      const { status, approvals, needed } = tallyOf(motion, governance.policy, now);
      if (status !== "open") return [];
      const { id, time } = motion.record;
      return [[motion, { motion: id, approvals, needed, proposedBy: proposerNameOf(governance, motion), time }]];
    });
}

/** The agents that an open amendment would add. */
export function awaitedAgents(governance: Governance, now: number): AwaitedAgent[] {
  return openAmendments(governance, now).flatMap(([motion, awaited]) =>
    entriesOf<Agent>(motion, "agents").flatMap(([id, { role, owner }]) =>
      role === undefined || own(governance.policy.agents, id) ? [] : [{ ...awaited, id, role, owner }],
    ),
  );
}

/** The people whom an open amendment would add. */
export function awaitedPeople(governance: Governance, now: number): AwaitedPerson[] {
  const isListed = (id: string): boolean => OF_PEOPLE.some((section) => own<unknown>(governance.policy[section], id));
  return openAmendments(governance, now).flatMap(([motion, awaited]) =>
    OF_PEOPLE.flatMap((section) =>
      entriesOf<Person>(motion, section).flatMap(([id, { name, access }]) =>
        isListed(id) ? [] : [{ ...awaited, id, name, access, authority: section === "authorities" }],
      ),
    ),
  );
}

/** The keys that a motion lists for people. */
export function keysIn(motion: Motion): { id: string; key: string }[] {
  const entries = OF_PEOPLE.flatMap((section) => entriesOf<Person>(motion, section));
  return entries.flatMap(([id, { keys }]) => (keys ?? []).map((key) => ({ id, key })));
}

/** The keys that people's open amendments would add. An agent's are left out, since it could list thousands. */
export function awaitedKeys(governance: Governance, now: number): AwaitedKey[] {
  return openAmendments(governance, now).flatMap(([motion, awaited]) =>
    ("person" in motion.record.proposer ? keysIn(motion) : [])
      .filter(({ id, key }) => !keysOf(governance.policy, id, -Infinity).includes(key))
      .map((held) => ({ ...awaited, ...held })),
  );
}
