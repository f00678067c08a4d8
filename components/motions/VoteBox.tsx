"use client";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Check, CircleDashed, Clock, FlaskConical, X } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { isHoldfastError } from "@/lib/core/records/errors.ts";
import type { VoteChoice } from "@/lib/core/records/motion.ts";
import type { MotionView } from "@/lib/services/motions/view-motion.ts";
import type { Absentee } from "@/lib/services/motions/describe-standing.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { postAuth } from "../shell/sign-in-client.ts";
import { ActionError } from "../ui/ActionError.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { Time } from "../ui/Time.tsx";
import { blockersOf, choicesOf, approvalConsequence, isApprovalHeld, whyNoVote } from "./blockers.ts";
import { shownWords } from "./shown-words.ts";
import { useSignVote } from "./useSignVote.ts";

/** The button, with what still blocks an open motion beside it. */
export function VoteBox({ view }: { view: MotionView }): ReactNode {
  const { approvals, needed, expires } = view.motion;
  const viewer = useViewer();
  return (
    <Card title={`${approvals} of ${needed} approved`} id="vote">
      <div className="flex flex-col gap-3">
        <div aria-hidden className="flex gap-1">
          {Array.from({ length: Math.min(needed, 50) }, (_, at) => (
            <span key={at} className={`h-1.5 flex-1 rounded-full ${at < approvals ? "bg-success" : "bg-hover"}`} />
          ))}
        </div>
        <ul className="flex flex-col gap-1.5 *:flex *:gap-2 [&_svg]:mt-[0.2rem] [&_svg]:size-3.5 [&_svg]:shrink-0 [&_svg]:text-muted">
          {blockersOf(view).map((blocker) => (
            <li key={blocker}>
              <CircleDashed />
              <span className="min-w-0 wrap-anywhere">{blocker}</span>
            </li>
          ))}
          <li>
            <Clock />
            {expires ? (
              <span>
                It expires <Time value={expires} format="relative" />.
              </span>
            ) : (
              "A stop in force does not expire."
            )}
          </li>
        </ul>
        <Ballot key={viewer.id} view={view} />
      </div>
    </Card>
  );
}

function Ballot({ view }: { view: MotionView }): ReactNode {
  const { motion } = view;
  const voting = useSignVote();
  const { id: person } = useViewer();
  const refusal = whyNoVote(view, person);
  const shown = shownWords(view);
  const isUnreadable = motion.text !== undefined && !shown && !view.stop;
  const choices = choicesOf(view, person).filter((vote) => vote === "reject" || !isUnreadable);
  const next = view.absentees.find(({ barred }) => !barred);
  if (refusal) {
    return (
      <>
        <p role="status" className="border-t pt-3 text-muted">
          {refusal}
        </p>
        {voting.isDemo && next && <SwitchAuthority to={next} />}
      </>
    );
  }
  if (voting.method === "terminal") {
    return (
      <>
        <CodeBlock
          title="Vote with your key file"
          code={voting.command(motion.id, { vote: choices[0] ?? "approve" })}
        />
        <p className="text-xs text-muted">
          {choices.length > 1 && "Write reject to vote against. "}To vote here, add a passkey under People.
        </p>
      </>
    );
  }
  const cast = (vote: VoteChoice): { busy: boolean; disabled: boolean; onClick: () => void } => ({
    busy: voting.isPending && voting.variables.vote === vote,
    disabled:
      voting.isPending || !voting.method || !choices.includes(vote) || (vote === "approve" && isApprovalHeld(view)),
    onClick: () => voting.mutate({ motion, shown, vote }),
  });
  return (
    <>
      <div className="flex gap-2">
        <Button variant="primary" size="lg" icon={Check} className="flex-1" {...cast("approve")}>
          Approve
        </Button>
        <Button size="lg" icon={X} {...cast("reject")}>
          Reject
        </Button>
      </div>
      {voting.error && <VoteError error={voting.error} />}
      <p className="text-xs text-muted">
        {isUnreadable
          ? "Without its words, it can only be rejected."
          : choices.includes("approve")
            ? approvalConsequence(view)
            : "Your rejection lifts this stop."}{" "}
        {voting.method === "demo" ? "The demo signs for you." : "You sign with your passkey."}
      </p>
    </>
  );
}

/** A refusal may name the stop in force that the approval belongs on. */
function VoteError({ error }: { error: Error }): ReactNode {
  const other = isHoldfastError(error, "conflict") && error.details.motion;
  const action = typeof other === "string" && (
    <LinkButton size="sm" href={`/motions/${other}`}>
      Open motion {other}
    </LinkButton>
  );
  return <ActionError error={error} action={action} />;
}

function SwitchAuthority({ to }: { to: Absentee }): ReactNode {
  const [router, queries] = [useRouter(), useQueryClient()];
  const become = useMutation({
    mutationFn: () => postAuth("callback/demo", { person: to.id }),
    onSuccess: () => {
      router.refresh();
      void queries.invalidateQueries();
    },
  });
  return (
    <>
      <Button
        variant="primary"
        size="lg"
        icon={FlaskConical}
        busy={become.isPending || become.isSuccess}
        onClick={() => become.mutate()}
      >
        <span className="truncate">Switch to {to.name}</span>
      </Button>
      <ActionError error={become.error} />
      <p className="text-xs text-muted">Only the demo lets you be the next authority too.</p>
    </>
  );
}
