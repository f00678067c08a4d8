"use client";
import { useMutation } from "@tanstack/react-query";
import { OctagonPause } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { canonicalJson } from "@/lib/core/crypto/canonical.ts";
import { isHoldfastError } from "@/lib/core/records/errors.ts";
import type { StopTarget } from "@/lib/core/records/motion.ts";
import type { MotionAnswer } from "@/lib/services/motions/locate-motion.ts";
import type { MotionView } from "@/lib/services/motions/view-motion.ts";
import { isInForce, isStoppable, nameOfTarget, observedSentence } from "@/lib/services/motions/describe-stop.ts";
import { postApi } from "../hooks/api.ts";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { Button, LinkButton } from "../ui/Button.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Field, Textarea } from "../ui/Field.tsx";
import { Notice } from "../ui/Notice.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { fitTitle } from "./titles.ts";
import { type SignVote, useSignVote } from "./useSignVote.ts";

interface StopButtonProps {
  target: StopTarget;
  /** The button's text. */
  label?: string;
  /** The target is known to be only observed, so the dialog says that first. */
  observed?: boolean;
  size?: ComponentProps<typeof Button>["size"];
}

/** Proposes a revocation and approves it in one go. Those who may not propose see no button. */
export function StopButton({ label = "Stop", size, ...rest }: StopButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  if (!useViewer().can.propose) return null;
  return (
    <>
      <Button variant="danger" size={size} icon={OctagonPause} className="relative" onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && <StopDialog {...rest} onClose={() => setOpen(false)} />}
    </>
  );
}

async function proposeStop(target: StopTarget, reason: string): Promise<MotionAnswer> {
  const body = { kind: "revocation", target } as const;
  const request = { ...body, title: fitTitle(`Stop ${nameOfTarget(target)}`), reason };
  const motion = await postApi("/api/dashboard/motions", { body: { request } });
  // It is signed without being shown again, so it has to be the one that was asked for.
  if (canonicalJson(motion.body) === canonicalJson(body)) return motion;
  throw new Error("The server answered with another motion. Nothing was signed.");
}

export function StopDialog({ target, observed, onClose }: StopButtonProps & { onClose: () => void }): ReactNode {
  const [reason, setReason] = useState("");
  const [proposed, setProposed] = useState<MotionAnswer>();
  const voting = useSignVote();
  const signsHere = voting.method === "demo" || voting.method === "passkey";

  async function stop(mayRetry: boolean = true): Promise<MotionAnswer> {
    const motion = await proposeStop(target, reason);
    setProposed(motion);
    if (!signsHere) return motion;
    try {
      return await voting.mutateAsync({ motion, vote: "approve" });
    } catch (error) {
      // They have approved the stop in force before.
      if (isHoldfastError(error, "not_eligible") && isInForce(motion)) return motion;
      // Somebody else's stop took hold while this one was being signed.
      if (!mayRetry || !isHoldfastError(error, "conflict") || !error.details.motion) throw error;
      const joined = await stop(false);
      await postApi("/api/dashboard/motions/[id]/withdrawal", { params: { id: motion.id }, body: undefined }).catch(
        () => {},
      );
      return joined;
    }
  }

  const stopping = useMutation({ mutationFn: () => stop() });
  const footer = (
    <>
      <Button onClick={onClose}>{stopping.isSuccess ? "Done" : "Cancel"}</Button>
      {proposed && <LinkButton href={`/motions/${proposed.id}`}>Open motion {proposed.id}</LinkButton>}
      {!stopping.isSuccess && (
        <Button variant="danger" busy={stopping.isPending} disabled={!voting.method} onClick={() => stopping.mutate()}>
          {signsHere ? "Sign and stop now" : "Propose the stop"}
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      open
      onClose={onClose}
      title={`Stop ${nameOfTarget(target)}`}
      description="One authority's signature suspends it at once, with all that it delegated. A quorum then revokes it, or a rejection lifts the stop. If somebody has stopped it already, your signature joins theirs."
      footer={footer}
      error={stopping.error}
    >
      {!proposed && (
        <>
          <Notice tone={observed ? "warning" : "info"} title={observed && "This agent is only observed"}>
            An agent that is only observed cannot be stopped here: the gate holds up none of its steps. They are
            recorded as violations. Stop it where it runs.
          </Notice>
          <Field label="Reason (optional)">
            <Textarea rows={2} maxLength={20_000} value={reason} onChange={(event) => setReason(event.target.value)} />
          </Field>
        </>
      )}
      {proposed && !stopping.isPending && <StopResult target={target} proposed={proposed} voting={voting} />}
    </Dialog>
  );
}

/** What the ledger now says of the stop, and not what was hoped for. */
function StopResult(props: { target: StopTarget; proposed: MotionAnswer; voting: SignVote }): ReactNode {
  const { target, proposed, voting } = props;
  const viewer = useViewer();
  const query = useApi("/api/dashboard/motions/[id]", { params: { id: proposed.id }, live: true });
  return (
    <QueryState query={query}>
      {(view) => {
        const hasSigned = view.votes.some((cast) => cast.authority === viewer.id && !cast.void);
        return (
          <>
            <StopStatus target={target} view={view} />
            {isInForce(proposed) && (
              <p className="text-muted">
                Motion {proposed.id} was in force already, so no second stop was opened and your reason was not kept.
              </p>
            )}
            {view.reason === undefined && <Notice tone="danger">Its words are missing or altered.</Notice>}
            {view.motion.status === "open" && !hasSigned && voting.method === "terminal" && (
              <CodeBlock title="Sign it with your key file" code={voting.command(proposed.id, { vote: "approve" })} />
            )}
          </>
        );
      }}
    </QueryState>
  );
}

function StopStatus({ target, view }: { target: StopTarget; view: MotionView }): ReactNode {
  const { motion, suspends, stop = { observed: [] } } = view;
  if (!suspends && motion.status !== "ratified") {
    return motion.status === "open" ? (
      <Notice tone="warning" title="Proposed, but not stopped yet">
        It takes one authority&apos;s signature.
      </Notice>
    ) : (
      <Notice tone="warning" title={`This stop is ${motion.status}`} />
    );
  }
  const count = suspends
    ? `It has ${motion.approvals} of the ${motion.needed} approvals that revoke it.`
    : "It has its quorum, so the revocation is final.";
  const observed = observedSentence(stop);
  if (!isStoppable(target, stop)) {
    return (
      <Notice tone="warning" title="Recorded, but not held up">
        {observed} {count}
      </Notice>
    );
  }
  return (
    <>
      <Notice tone="success" title="Stopped">
        {"all" in target
          ? "The gate now refuses the steps of the agents that it enforces."
          : "The gate now refuses its steps."}{" "}
        {count}
      </Notice>
      {observed && <Notice tone="warning">{observed}</Notice>}
    </>
  );
}
