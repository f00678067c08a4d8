"use client";
import { RotateCcw, Undo2 } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import type { StopTarget } from "@/lib/core/records/motion.ts";
import { isStoppable, observedSentence, rejectionSentences } from "@/lib/services/motions/describe-stop.ts";
import type { MotionAnswer } from "@/lib/services/motions/locate-motion.ts";
import type { StopState } from "@/lib/services/motions/read-stop-state.ts";
import type { ClosedBy, MotionView } from "@/lib/services/motions/view-motion.ts";
import { useApiMutation } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { ErasedNotice } from "../subjects/ErasureParts.tsx";
import { ActionError } from "../ui/ActionError.tsx";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice } from "../ui/Notice.tsx";

const MOST_LINKS = 10;

interface StopOutcomeProps {
  view: MotionView;
  target: StopTarget;
  stop: StopState;
}

/** The result of a stop that is in force, ratified or rejected. */
function StopOutcome({ view: { motion, suspends, closedBy }, target, stop }: StopOutcomeProps): ReactNode {
  if (motion.status === "rejected") {
    const others = [...new Set(stop.holds.flatMap((hold) => hold.motion ?? []))].slice(0, MOST_LINKS);
    return (
      <Notice tone={stop.holds.length > 0 ? "warning" : undefined} title="Rejected">
        {rejectionSentences(motion, target, stop).join(" ")}
        {others.map((id) => (
          <Link key={id} href={`/motions/${id}`} className="link ml-2 whitespace-nowrap">
            Open motion {id}
          </Link>
        ))}
      </Notice>
    );
  }
  const observed = observedSentence(stop);
  if (suspends) {
    return isStoppable(target, stop) ? (
      <Notice tone="warning" title="This stop is in force">
        Its target is suspended until the motion is ratified or rejected. {observed}
      </Notice>
    ) : (
      <Notice tone="warning" title="This stop is recorded, but holds nothing up">
        {observed}
      </Notice>
    );
  }
  return (
    <Notice tone={observed ? "warning" : "success"} title="Ratified">
      It revoked its target. {closedBy && "Its approvals became a quorum when the quorum was lowered. "}
      {observed}
    </Notice>
  );
}

/** The result of a motion, at the top of its page. */
export function Outcome({ view }: { view: MotionView }): ReactNode {
  const { motion, madeVersion, suspends, stop } = view;
  const { body, status } = motion;
  const isDecided = status === "ratified" || status === "rejected";
  if (stop && body.kind === "revocation" && !("rule" in body.target) && (suspends || isDecided)) {
    return <StopOutcome view={view} target={body.target} stop={stop} />;
  }
  if (motion.status === "open") return null;
  if (motion.status === "rejected")
    return <Notice title="Rejected">Too few voters were left to ratify it. It has no effect.</Notice>;
  if (motion.status !== "ratified") return <Lapsed view={view} />;
  if (motion.kind === "erasure") return <ErasedNotice motion={motion.id} />;
  return (
    <Notice tone="success" title="Ratified">
      {madeVersion ? `It made version ${madeVersion} of the policy.` : "It has taken effect."}
    </Notice>
  );
}

function closedTitle({ status }: MotionAnswer, closedBy: ClosedBy | undefined): string {
  if (status === "expired") return "It expired without a quorum";
  if (status === "withdrawn") return "Its proposer withdrew it";
  if (closedBy?.kind === "halt") return "The gate found a further loss while this was open";
  return closedBy?.kind === "recovery" ? "A recovery closed it" : "The policy changed while this was open";
}

function Cause({ closedBy }: { closedBy: ClosedBy }): ReactNode {
  if (!("motion" in closedBy)) return "This recovery was drafted for the loss before that one. ";
  return (
    <>
      <Link href={`/motions/${closedBy.motion}`} className="link">
        Motion {closedBy.motion}
      </Link>{" "}
      {closedBy.kind === "version"
        ? `made version ${closedBy.version}. `
        : "ended a halt, which closes every open motion but the stops in force. "}
    </>
  );
}

function Lapsed({ view: { motion, closedBy, selfApproval, stop } }: { view: MotionView }): ReactNode {
  const [router, viewer] = [useRouter(), useViewer()];
  const again = useApiMutation("/api/dashboard/motions/[id]/again", {
    params: { id: motion.id },
    onSuccess: ({ id }) => router.push(`/motions/${id}`),
  });
  const button = viewer.can.propose && (
    <Button icon={RotateCcw} busy={again.isPending} onClick={() => again.mutate()}>
      Propose again
    </Button>
  );
  return (
    <>
      <Notice title={closedTitle(motion, closedBy)} action={button}>
        {closedBy && <Cause closedBy={closedBy} />}A new motion starts with no votes.
        {button &&
          viewer.authority &&
          !selfApproval &&
          !stop &&
          motion.kind !== "recovery" &&
          " As its proposer, you may be unable to vote on it."}
      </Notice>
      <ActionError error={again.error} />
    </>
  );
}

export function Withdraw({ view: { motion, suspends } }: { view: MotionView }): ReactNode {
  const [open, setOpen] = useState(false);
  const viewer = useViewer();
  const withdraw = useApiMutation("/api/dashboard/motions/[id]/withdrawal", {
    params: { id: motion.id },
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
        error={withdraw.error}
      />
    </>
  );
}
