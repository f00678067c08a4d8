"use client";
import { type ReactNode, type SubmitEvent, useId, useState } from "react";
import type { MotionAnswer } from "@/lib/services/motions/locate-motion.ts";
import type { MotionDraft } from "@/lib/services/motions/preview-draft.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Field, Textarea } from "../ui/Field.tsx";
import { DirectionBadge, MeaningList } from "./Meaning.tsx";
import { fitTitle } from "./titles.ts";
import { useDraftQuery } from "./useDraftQuery.ts";
import { useProposeMotion } from "./useProposeMotion.ts";

interface ProposeDialogProps {
  open: boolean;
  onClose: () => void;
  /** The dialog's heading. */
  title: string;
  description?: ReactNode;
  /** What the form's fields amount to, or undefined until they are filled in. */
  motion: (MotionDraft & { title: string }) | undefined;
  /** The policy version that the patch was made from. Give it when the patch repeats a list, such as somebody's keys. */
  version?: number;
  /** Runs in place of opening the motion's page. */
  onProposed?: (motion: MotionAnswer) => void;
  /** The form's own fields. */
  children?: ReactNode;
}

/** A form that ends in a motion. It adds the reason, and says what the change would do before it is proposed. */
export function ProposeDialog(props: ProposeDialogProps): ReactNode {
  const { open, onClose, title, description, motion, version, onProposed, children } = props;
  const form = useId();
  const [reason, setReason] = useState("");
  const preview = useDraftQuery("/api/dashboard/motions/preview", open && motion ? draftOf(motion) : undefined);
  const propose = useProposeMotion(onProposed);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (!motion) return;
    const request = { ...motion, title: fitTitle(motion.title), reason };
    propose.mutate({ request, version }, { onSuccess: () => setReason("") });
  }

  function close(): void {
    propose.reset();
    onClose();
  }

  const footer = (
    <>
      <Button onClick={close} disabled={propose.isPending}>
        Cancel
      </Button>
      <Button type="submit" form={form} variant="primary" disabled={!motion} busy={propose.isPending}>
        Propose
      </Button>
    </>
  );
  return (
    <Dialog
      open={open}
      onClose={close}
      title={title}
      description={description}
      footer={footer}
      error={propose.error ?? preview.error}
      isHeld={propose.isPending}
    >
      <form id={form} onSubmit={submit} className="flex flex-col gap-4">
        {children}
        <Field label="Reason" hint="For the authorities who vote. Nothing changes until they ratify it.">
          <Textarea rows={2} maxLength={20_000} value={reason} onChange={(event) => setReason(event.target.value)} />
        </Field>
      </form>
      {preview.data && !preview.error && (
        <div className="flex flex-col items-start gap-2 rounded-lg border bg-subtle p-3">
          <DirectionBadge direction={preview.data.meaning.direction} />
          <MeaningList meaning={preview.data.meaning} />
        </div>
      )}
    </Dialog>
  );
}

function draftOf(motion: MotionDraft): MotionDraft {
  if (motion.kind === "amendment") return { kind: motion.kind, patch: motion.patch };
  if (motion.kind === "revocation") return { kind: motion.kind, target: motion.target };
  return { kind: motion.kind, trajectory: motion.trajectory };
}
