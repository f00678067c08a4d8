"use client";
import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import { voteMessage } from "@/lib/core/crypto/messages.ts";
import type { MotionText, VoteChoice } from "@/lib/core/records/motion.ts";
import type { Voter } from "@/lib/services/motions/identify-voter.ts";
import type { MotionAnswer } from "@/lib/services/motions/locate-motion.ts";
import type { WordsToSign } from "@/lib/services/motions/read-words-to-sign.ts";
import { getApi, postApi } from "../hooks/api.ts";
import { useApi, useRefreshAfter } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";

interface Vote {
  motion: MotionAnswer;
  /** Its words as the page shows them, which is masked. */
  shown?: MotionText;
  vote: VoteChoice;
}

export type SignVote = UseMutationResult<MotionAnswer, Error, Vote> & {
  /** Undefined while loading. With `terminal`, show `command` instead of a button; with `none`, neither. */
  method: Voter["method"] | undefined;
  isDemo: boolean;
  command: (motion: string, vote: VoteChoice) => string;
};

/** Nothing is quoted, because an id holds no character that is special to a shell. */
function voteCommand(voter: { id: string; publicUrl: string }, motion: string, vote: VoteChoice): string {
  return `holdfast vote ${motion} ${vote} --key ${voter.id}.key --url ${voter.publicUrl}`;
}

async function signAndSend(voter: Voter, { motion, shown, vote }: Vote): Promise<MotionAnswer> {
  const params = { id: motion.id };
  if (voter.method === "none") throw new Error("Only authorities can vote.");
  if (voter.method === "terminal") {
    throw new Error(`You have no passkey. Vote with your key file: ${voteCommand(voter, motion.id, vote)}`);
  }
  const [{ title, reason, cites, salt }, { checkedDigest }, { signWithPasskey }] = await Promise.all([
    motion.text === undefined ? ({} as WordsToSign) : getApi("/api/dashboard/motions/[id]/words", { params }),
    // Most pages that can vote never do, and need not load the cryptography.
    import("@/lib/authoring/check-motion.ts"),
    import("./passkeys.ts"),
  ]);
  const digest = checkedDigest({ ...motion, title, reason, cites, salt }, { vote, shown });
  const signature =
    voter.method === "demo" ? undefined : await signWithPasskey(voteMessage(digest, vote), voter.passkeys);
  return postApi("/api/dashboard/motions/[id]/votes", {
    params,
    body: { authority: voter.id, vote, digest, signature },
  });
}

/** `mutate({ motion, shown, vote })` signs as the viewer and casts the vote. Afterwards the page's data is loaded again. */
export function useSignVote(): SignVote {
  const viewer = useViewer();
  const path = "/api/dashboard/motions/voter";
  const voter = useApi(path, { cacheKey: viewer.id }).data;
  const refresh = useRefreshAfter("/api/dashboard/motions/[id]/votes");
  const mutation = useMutation<MotionAnswer, Error, Vote>({
    mutationFn: async (vote) => signAndSend(voter ?? (await getApi(path)), vote),
    onSettled: refresh,
  });
  return {
    ...mutation,
    method: voter?.method,
    isDemo: voter?.isDemo === true,
    command: (motion, vote) => (voter ? voteCommand(voter, motion, vote) : ""),
  };
}
