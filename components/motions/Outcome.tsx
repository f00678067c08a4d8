"use client";
import { RotateCcw, Undo2 } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import type { MotionAnswer } from "@/lib/services/motion-state.ts";
import type { MotionView } from "@/lib/services/motions/motion-view.ts";
import { useApiMutation } from "../hooks/useApiMutation.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice } from "../ui/Notice.tsx";
import { ExceptionOutcome } from "./ExceptionOutcome.tsx";

/** What has come of a motion, at the top of its page. */
export function Outcome({ view }: { view: MotionView }): ReactNode {
  const { motion, outcome, escalation, suspends } = view;
  if (suspends) {
    return (
      <Notice tone="warning" title="This stop is in force">
        Its target is suspended until the motion is ratified or rejected.
      </Notice>
    );
  }
  if (motion.status === "open") return null;
  if (escalation) return <ExceptionOutcome motion={motion} escalation={escalation} />;
  if (motion.status === "rejected")
    return <Notice title="Rejected">Too few voters were left to ratify it. It has no effect.</Notice>;
  if (motion.status !== "ratified") return <Lapsed view={view} />;
  return (
    <Notice tone="success" title="Ratified">
      {outcome ? `It made version ${outcome.version} of the policy.` : "It has taken effect."}
    </Notice>
  );
}

function Lapsed({ view: { motion, outcome, selfApproval } }: { view: MotionView }): ReactNode {
  const [router, viewer] = [useRouter(), useViewer()];
  const again = useApiMutation<void, MotionAnswer>(`/api/dashboard/motions/${motion.id}/again`, {
    onSuccess: ({ id }) => router.push(`/motions/${id}`),
  });
  const button = viewer.can.propose && (
    <Button icon={RotateCcw} busy={again.isPending} onClick={() => again.mutate()}>
      Propose again
    </Button>
  );
  const title = { expired: "It expired without a quorum", withdrawn: "Its proposer withdrew it" }[
    motion.status as string
  ];
  return (
    <>
      <Notice title={title ?? "The policy changed while this was open"} action={button}>
        {outcome && (
          <>
            <Link href={`/motions/${outcome.motion}`} className="link">
              Motion {outcome.motion}
            </Link>{" "}
            made version {outcome.version}.{" "}
          </>
        )}
        A new motion starts with no votes.
        {button && viewer.authority && !selfApproval && " As its proposer, you may be unable to vote on it."}
      </Notice>
      {again.error && <Notice tone="danger">{again.error.message}</Notice>}
    </>
  );
}

export function Withdraw({ view: { motion, suspends } }: { view: MotionView }): ReactNode {
  const [open, setOpen] = useState(false);
  const viewer = useViewer();
  const withdraw = useApiMutation(`/api/dashboard/motions/${motion.id}/withdrawal`, {
    onSuccess: () => setOpen(false),
  });
  const isMine = "person" in motion.proposer && motion.proposer.person === viewer.id;
  if (!isMine || !viewer.can.propose || motion.status !== "open" || suspends) return null;
  const footer = (
    <>
      <Button onClick={() => setOpen(false)}>Keep it open</Button>
      <Button variant="danger" busy={withdraw.isPending} onClick={() => withdraw.mutate()}>
        Withdraw it
      </Button>
    </>
  );
  return (
    <>
      <Button icon={Undo2} onClick={() => setOpen(true)}>
        Withdraw
      </Button>
      <Dialog
        open={open}
        onClose={() => setOpen(false)}
        title={`Withdraw ${motion.id}?`}
        description="It closes, and its votes are lost."
        footer={footer}
      >
        {withdraw.error && <Notice tone="danger">{withdraw.error.message}</Notice>}
      </Dialog>
    </>
  );
}
