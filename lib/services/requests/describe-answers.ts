// Who has answered a request, who still may, and where one person stands.
import { groundsOf, mayAnswer, requirementOf } from "../../core/governance/answerers.ts";
import {
  answersTo,
  type GroundTally,
  groundTallies,
  mayAnswerAny,
  panelOf,
  requestOf,
} from "../../core/governance/exception-tally.ts";
import { type Governance, type Motion, versionBefore } from "../../core/governance/state.ts";
import { listed } from "../../authoring/meaning/change.ts";
import { groundName } from "../../authoring/standing-coverage.ts";
import type { VoteChoice } from "../../core/records/motion.ts";
import { keysOf, personAt } from "../../core/records/people.ts";
import type { StandingTerms } from "../../core/records/standing.ts";
import { groupedBy } from "../motions/share-fairly.ts";
import { nameAt, nameOf } from "../people/names.ts";

export interface GivenAnswer {
  index: number;
  time: string;
  name: string;
  vote: VoteChoice;
  standing?: StandingTerms;
  signedWith: "passkey" | "key file";
  /** False if its voter could no longer answer, or no longer held its key, when it was counted. */
  counts: boolean;
}

/** What one finding takes, or several that the same people answer. */
export interface Need {
  /** Such as "rule large-refund". */
  of: string;
  needed: number;
  approvals: number;
  /** The names of those who may still answer it. */
  from: string[];
}

export type Position =
  | { whyNot: string; keys?: undefined; decides?: undefined }
  | {
      whyNot?: undefined;
      /** Those of their keys that may sign it. */
      keys: string[];
      /** Their approval is the last one that it needs. */
      decides: boolean;
    };

/** Now, or for a closed request at the moment that it closed. */
export function answersOf(governance: Governance, motion: Motion, now: number): GivenAnswer[] {
  const { closed } = motion;
  const { policy } = versionBefore(governance, closed?.index ?? Infinity);
  const counting = answersTo(motion, policy, closed ? Date.parse(closed.time) : now);
  return motion.votes.map((record) => {
    const { index, time, authority, vote, standing, key } = record;
    const name = nameAt(governance, authority, index);
    const signedWith = key.startsWith("passkey:") ? "passkey" : "key file";
    return { index, time, name, vote, standing, signedWith, counts: counting.includes(record) };
  });
}

export function needsOf({ policy }: Governance, motion: Motion, now: number): Need[] {
  const alike = groupedBy(groundTallies(motion, policy, now), ({ needed, approvedBy, undecided }) =>
    JSON.stringify([needed, approvedBy, undecided]),
  );
  return [...alike.values()].map((tallies) => {
    const { needed, approvedBy, undecided } = tallies[0]!;
    const of = listed([...new Set(tallies.map(({ ground }) => groundName(ground)))]);
    return { of, needed, approvals: approvedBy.length, from: undecided.map((id) => nameOf(policy, id)) };
  });
}

function isUnmet({ needed, approvedBy }: GroundTally): boolean {
  return approvedBy.length < needed;
}

function whyBarred({ policy }: Governance, { record }: Motion, person: string, now: number): string {
  const panel = panelOf(record, policy, now);
  const requirements = groundsOf(requestOf(record)).map((ground) => requirementOf(ground, policy));
  const named = [...new Set(requirements.flatMap(({ approvers = [] }) => approvers))];
  if (requirements.every(({ approvers }) => approvers) && !named.includes(person)) {
    return `The policy leaves this one to ${listed(named.map((id) => nameOf(policy, id)))}.`;
  }
  if (person === panel.owner)
    return "This is your own agent, and the policy leaves this kind of request to other people.";
  const access = personAt(policy, person, now)?.access ?? "person with no access";
  if (access === "approver")
    return "You answer only for your teams' agents and in your period, unless a rule names you.";
  const ofOwner = requirements.some((requirement) => requirement.ownerApproves) ? ", and the agent's owner" : "";
  return `Approvers and authorities answer this${ofOwner}. You are ${access === "auditor" ? "an" : "a"} ${access}.`;
}

/** For an open request. */
export function positionOf(governance: Governance, motion: Motion, person: string, now: number): Position {
  const { policy } = governance;
  const given = answersTo(motion, policy, now).find(({ authority }) => authority === person);
  if (given)
    return { whyNot: `You ${given.vote === "approve" ? "approved it" : "said no"}. An answer cannot be changed.` };
  const panel = panelOf(motion.record, policy, now);
  if (!mayAnswerAny(motion.record, panel, person)) return { whyNot: whyBarred(governance, motion, person, now) };
  const unmet = groundTallies(motion, policy, now).filter(isUnmet);
  const theirs = unmet.filter(({ undecided }) => undecided.includes(person));
  if (theirs.length === 0 && unmet.length > 0)
    return { whyNot: "What you may answer for is approved already. It waits for others." };
  // A key under `people` does not sign for an authority, so it may serve fewer findings than its holder could.
  const keys = keysOf(policy, person, now).filter(
    (key) =>
      mayAnswerAny(motion.record, panel, person, key) &&
      theirs.every(({ ground }) => mayAnswer(requirementOf(ground, policy), panel, person, key)),
  );
  return {
    keys,
    decides: unmet.every((tally) => theirs.includes(tally) && tally.approvedBy.length + 1 >= tally.needed),
  };
}
