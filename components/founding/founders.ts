import type { Plan } from "../../lib/services/admin/founding/check-plan.ts";

type Voting = Pick<Plan, "quorum" | "selfApproval">;

/** `Zoë Müller` gives `zoe`. A name with no Latin letters gives nothing, and its owner types an id. */
export function idFromName(name: string): string {
  const [first = ""] = name.trim().split(/\s+/);
  return first
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^a-z0-9]/g, "")
    .slice(0, 64);
}

/** Two people behind every change, wherever there are two. Of exactly two, the proposer has to be one. */
export function votingFor(founders: number): Voting {
  return { quorum: Math.min(founders, 2), selfApproval: founders <= 2 };
}

/** Who it takes to change the rules, said plainly. `isAlone` where one person could. */
export function describeVoting(
  { quorum, selfApproval }: Voting,
  founders: number,
): { sentence: string; isAlone: boolean } {
  if (selfApproval && quorum === 1) {
    const who = founders === 1 ? "One person" : "Any one authority";
    return {
      isAlone: true,
      sentence: `${who} can propose a change and ratify it alone. Nobody else has to look at it.`,
    };
  }
  const counted = selfApproval
    ? "The proposer's own vote counts."
    : "Its proposer does not count, nor the owner of a proposing agent.";
  const risk = quorum === founders ? " If one of them loses every key, nothing can change again." : "";
  return {
    isAlone: false,
    sentence: `A change needs ${quorum} of the ${founders} authorities to sign. ${counted}${risk}`,
  };
}
