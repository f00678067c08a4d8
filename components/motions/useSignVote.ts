"use client";
import { useMutation, type UseMutationResult, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { voteMessage } from "@/lib/core/crypto/messages.ts";
import type { MotionText, VoteChoice } from "@/lib/core/records/motion.ts";
import type { MotionAnswer } from "@/lib/services/motions/locate-motion.ts";
import type { Voter } from "@/lib/services/motions/identify-voter.ts";
import type { WordsToSign } from "@/lib/services/motions/read-words-to-sign.ts";
import { fetchApi, withQuery } from "../hooks/api.ts";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { voteCommand } from "./vote-command.ts";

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

async function signAndSend(voter: Voter, { motion, shown, vote }: Vote): Promise<MotionAnswer> {
  const path = `/api/dashboard/motions/${encodeURIComponent(motion.id)}`;
  if (voter.method === "none") throw new Error("Only authorities can vote.");
  if (voter.method === "terminal") {
    throw new Error(`You have no passkey. Vote with your key file: ${voteCommand(voter, motion.id, vote)}`);
  }
  const [{ title, reason, cites, salt }, { checkedDigest }, { signWithPasskey }] = await Promise.all([
    motion.text === undefined ? ({} as WordsToSign) : fetchApi<WordsToSign>(`${path}/words`),
    // Most pages that can vote never do, and need not load the cryptography.
    import("@/lib/authoring/check-motion.ts"),
    import("./passkeys.ts"),
  ]);
  const digest = checkedDigest({ ...motion, title, reason, cites, salt }, { vote, shown });
  const signature =
    voter.method === "demo" ? undefined : await signWithPasskey(voteMessage(digest, vote), voter.passkeys);
  return fetchApi(`${path}/votes`, { method: "POST", body: { authority: voter.id, vote, digest, signature } });
}

/** `mutate({ motion, shown, vote })` signs as the viewer and casts the vote. Afterwards the page's data is loaded again. */
export function useSignVote(): SignVote {
  const viewer = useViewer();
  const path = withQuery("/api/dashboard/motions/voter", { as: viewer.id });
  const voter = useApi<Voter>(path).data;
  const queries = useQueryClient();
  const router = useRouter();
  const mutation = useMutation<MotionAnswer, Error, Vote>({
    mutationFn: async (vote) => signAndSend(voter ?? (await fetchApi<Voter>(path)), vote),
    onSettled: async () => {
      router.refresh();
      await queries.invalidateQueries();
    },
  });
  return {
    ...mutation,
    method: voter?.method,
    isDemo: voter?.isDemo === true,
    command: (motion, vote) => (voter ? voteCommand(voter, motion, vote) : ""),
  };
}
