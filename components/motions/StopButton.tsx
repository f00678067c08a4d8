"use client";
import { useMutation } from "@tanstack/react-query";
import { OctagonPause } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { canonicalJson } from "@/lib/crypto/canonical.ts";
import type { RevocationTarget } from "@/lib/records/motion.ts";
import type { MotionAnswer } from "@/lib/services/motion-state.ts";
import { fetchApi } from "../hooks/api.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { Button, LinkButton } from "../ui/Button.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Field, Textarea } from "../ui/Field.tsx";
import { Notice } from "../ui/Notice.tsx";
import { fitTitle, nameOfTarget } from "./titles.ts";
import { useSignVote } from "./useSignVote.ts";

type StopTarget = Exclude<RevocationTarget, { rule: string }>;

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
  const body = { kind: "revocation", target };
  const request = { ...body, title: fitTitle(`Stop ${nameOfTarget(target)}`), reason };
  const motion = await fetchApi<MotionAnswer>("/api/dashboard/motions", { method: "POST", body: { request } });
  // It is signed without being shown again, so it has to be the one that was asked for.
  if (canonicalJson(motion.body) === canonicalJson(body)) return motion;
  throw new Error("The server answered with another motion. Nothing was signed.");
}

export function StopDialog({ target, observed, onClose }: StopButtonProps & { onClose: () => void }): ReactNode {
  const [reason, setReason] = useState("");
  const voting = useSignVote();
  const signsHere = voting.method === "demo" || voting.method === "passkey";
  const propose = useMutation({
    mutationFn: () => proposeStop(target, reason),
    onSuccess: (motion) => {
      if (signsHere && motion.approvals === 0) voting.mutate({ motion, vote: "approve" });
    },
  });
  const motion = voting.data ?? propose.data;
  const isStopped = motion !== undefined && motion.approvals > 0;
  const isBusy = propose.isPending || voting.isPending;
  const isDone = isStopped || (motion !== undefined && !signsHere);
  const footer = (
    <>
      <Button onClick={onClose}>{isDone ? "Done" : "Cancel"}</Button>
      {motion && <LinkButton href={`/motions/${motion.id}`}>Open motion {motion.id}</LinkButton>}
      {!isDone && (
        <Button variant="danger" busy={isBusy} disabled={!voting.method} onClick={() => propose.mutate()}>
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
      description="One authority's signature suspends it at once, with all that it delegated. A quorum then makes that lasting, or lifts it."
      footer={footer}
    >
      <Notice tone={observed ? "warning" : "info"} title={observed && "This agent is only observed"}>
        An agent that is only observed cannot be stopped here: it does not ask the gate before it acts. Its later steps
        are recorded as violations. Stop it where it runs.
      </Notice>
      {!motion && (
        <Field label="Reason (optional)">
          <Textarea rows={2} maxLength={20_000} value={reason} onChange={(event) => setReason(event.target.value)} />
        </Field>
      )}
      {propose.error && <Notice tone="danger">{propose.error.message}</Notice>}
      {isStopped && (
        <Notice tone="success" title="Stopped">
          The gate now refuses its steps.{" "}
          {motion.status === "open" && `It has ${motion.approvals} of the ${motion.needed} approvals that revoke it.`}
        </Notice>
      )}
      {motion && !isStopped && !isBusy && (
        <Notice tone={voting.error ? "danger" : "warning"} title="Proposed, but not stopped yet">
          {voting.error?.message ?? "It takes one authority's signature."}
        </Notice>
      )}
      {motion && !isStopped && voting.method === "terminal" && (
        <CodeBlock title="Sign it with your key file" code={voting.command(motion.id, "approve")} />
      )}
    </Dialog>
  );
}
