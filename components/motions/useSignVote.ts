"use client";
import { useMutation, type UseMutationResult } from "@tanstack/react-query";
import type { Signable } from "@/lib/authoring/check-motion.ts";
import { shellWord } from "@/lib/cli/shell-word.ts";
import type { Answer } from "@/lib/authoring/ballot.ts";
import type { MotionText } from "@/lib/core/records/motion.ts";
import type { Voter } from "@/lib/services/motions/identify-voter.ts";
import type { MotionAnswer } from "@/lib/services/motions/locate-motion.ts";
import type { WordsToSign } from "@/lib/services/motions/read-words-to-sign.ts";
import { getApi, postApi } from "../hooks/api.ts";
import { useApi, useRefreshAfter } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";

interface Vote extends Answer {
  motion: MotionAnswer;
  /** Its words as the page shows them, which is masked. */
  shown?: MotionText;
  /** For a request: the action that the page shows. */
  escalated?: Signable["escalated"];
}

export type SignVote = UseMutationResult<MotionAnswer, Error, Vote> & {
  /** Undefined while loading. With `terminal`, show `command` instead of a button; with `none`, neither. */
  method: Voter["method"] | undefined;
  isDemo: boolean;
  command: (motion: string, answer: Answer) => string;
};

/** Only the reason is quoted, because an id or a time holds no character that is special to a shell. */
function voteCommand(voter: Voter, motion: string, { vote, standing, reason }: Answer): string {
  const terms = standing ? ` --for ${standing.reach} --until ${standing.until}` : "";
  const why = reason === undefined ? "" : ` --reason ${shellWord(reason)}`;
  return `holdfast vote ${motion} ${vote}${terms}${why} --key ${voter.id}.key --url ${voter.publicUrl}`;
}

async function signAndSend(voter: Voter, { motion, shown, escalated, ...answer }: Vote): Promise<MotionAnswer> {
  const params = { id: motion.id };
  if (voter.method === "none") throw new Error("Only authorities can vote.");
  if (voter.method === "terminal") {
    throw new Error(`You have no passkey. Vote with your key file: ${voteCommand(voter, motion.id, answer)}`);
  }
  const [
    { title, reason, cites, salt },
    { checkedDigest, withRevealedBody },
    { answerMessage, saltAnswer },
    { signWithPasskey },
  ] = await Promise.all([
    motion.text === undefined ? ({} as WordsToSign) : getApi("/api/dashboard/motions/[id]/words", { params }),
    // Most pages that can vote never do, and need not load the cryptography.
    import("@/lib/authoring/check-motion.ts"),
    import("@/lib/authoring/ballot.ts"),
    import("./passkeys.ts"),
  ]);
  const signed = motion.isMasked
    ? withRevealedBody(motion, (await postApi("/api/dashboard/requests/[id]/reveal", { params, body: undefined })).body)
    : motion;
  const digest = checkedDigest({ ...signed, title, reason, cites, salt, escalated }, { vote: answer.vote, shown });
  const salted = saltAnswer(answer);
  const signature =
    voter.method === "demo" ? undefined : await signWithPasskey(answerMessage(digest, salted), voter.passkeys);
  return postApi("/api/dashboard/motions/[id]/votes", {
    params,
    body: { ...salted, authority: voter.id, digest, signature },
  });
}

/**
 * `mutate({ motion, shown, vote })` signs as the viewer and casts the vote. Afterwards the page's data is loaded again.
 * A request gives its own `voter`, since other keys than an authority's may sign it.
 */
export function useSignVote(given?: Voter): SignVote {
  const viewer = useViewer();
  const path = "/api/dashboard/motions/voter";
  const loaded = useApi(path, { cacheKey: viewer.id, enabled: !given }).data;
  const voter = given ?? loaded;
  const refresh = useRefreshAfter("/api/dashboard/motions/[id]/votes");
  const mutation = useMutation<MotionAnswer, Error, Vote>({
    mutationFn: async (vote) => signAndSend(voter ?? (await getApi(path)), vote),
    onSettled: refresh,
  });
  return {
    ...mutation,
    method: voter?.method,
    isDemo: voter?.isDemo === true,
    command: (motion, answer) => (voter ? voteCommand(voter, motion, answer) : ""),
  };
}
