import type { VoteChoice } from "../../lib/core/records/motion.ts";

/** Ids hold no character that a shell would act on. */
export function voteCommand(voter: { id: string; publicUrl: string }, motion: string, vote: VoteChoice): string {
  return `holdfast vote ${motion} ${vote} --key ${voter.id}.key --url ${voter.publicUrl}`;
}
