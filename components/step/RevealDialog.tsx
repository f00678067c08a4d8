"use client";
import { type FormEvent, type ReactNode, useId } from "react";
import type { MaskedContent } from "@/lib/services/privacy/mask-content.ts";
import { useApiMutation } from "../hooks/useApi.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Field, Textarea } from "../ui/Field.tsx";

interface RevealProps {
  index: number;
  label: string | undefined;
  /** The uncut content is on show. */
  isWhole: boolean;
  onClose: () => void;
  onRevealed: (label: string, content: MaskedContent) => void;
}

export function RevealDialog({ index, label, isWhole, onClose, onRevealed }: RevealProps): ReactNode {
  const form = useId();
  const reveal = useApiMutation("/api/dashboard/steps/[index]/reveal", {
    params: { index },
    onSuccess: (content, asked) => onRevealed(asked.label, content),
  });
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (label !== undefined)
      reveal.mutate({ label, isWhole, reason: String(new FormData(event.currentTarget).get("reason")) });
  }
  return (
    <Dialog
      open={label !== undefined}
      onClose={onClose}
      title={`Reveal ${label ?? ""}`}
      description="Only this label, in this step, until you leave it. Your name and reason go on the ledger first."
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" type="submit" form={form} busy={reveal.isPending}>
            Record and reveal
          </Button>
        </>
      }
    >
      <form id={form} onSubmit={submit}>
        <Field label="Reason" error={reveal.error?.message}>
          <Textarea name="reason" required maxLength={2000} />
        </Field>
      </form>
    </Dialog>
  );
}
