"use client";
import { useMutation, type UseMutationResult, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { voteMessage } from "@/lib/crypto/messages.ts";
import type { VoteChoice } from "@/lib/records/motion.ts";
import type { MotionAnswer } from "@/lib/services/motion-state.ts";
import type { Voter } from "@/lib/services/motions/voter.ts";
import { fetchApi, withQuery } from "../hooks/api.ts";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import type { Signable } from "./signable.ts";
import { voteCommand } from "./vote-command.ts";

interface Vote {
  /** The motion as it is shown, or only its id. */
  motion: Signable | string;
  vote: VoteChoice;
}

export type SignVote = UseMutationResult<MotionAnswer, Error, Vote> & {
  /** Undefined while loading. With `terminal`, show `command` instead of a button; with `none`, neither. */
  method: Voter["method"] | undefined;
  isDemo: boolean;
  command: (motion: string, vote: VoteChoice) => string;
};

async function signAndSend(voter: Voter, { motion: given, vote }: Vote): Promise<MotionAnswer> {
  const path = `/api/dashboard/motions/${encodeURIComponent(typeof given === "string" ? given : given.id)}`;
  const [motion, { checkedDigest }, { signWithPasskey }] = await Promise.all([
    typeof given === "string" ? fetchApi<Signable>(`${path}/votes`) : given,
    // Most pages that can vote never do, and need not load the cryptography.
    import("./signable.ts"),
    import("./passkeys.ts"),
  ]);
  const digest = checkedDigest(motion);
  if (voter.method === "none") throw new Error("Only authorities can vote.");
  if (voter.method === "terminal") {
    throw new Error(`You have no passkey. Vote with your key file: ${voteCommand(voter, motion.id, vote)}`);
  }
  const signature =
    voter.method === "demo" ? undefined : await signWithPasskey(voteMessage(digest, vote), voter.passkeys);
  return fetchApi(`${path}/votes`, { method: "POST", body: { authority: voter.id, vote, digest, signature } });
}

/** `mutate({ motion, vote })` signs as the viewer and casts the vote. Afterwards the page's data is loaded again. */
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
