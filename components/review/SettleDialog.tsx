"use client";
import { type KeyboardEvent, type ReactNode, type SubmitEvent, useId } from "react";
import { type Disposition, DISPOSITIONS } from "@/lib/core/records/record.ts";
import type { ReviewKind } from "@/lib/ledger/projections/review-subject.ts";
import type { Settled, Settlement } from "@/lib/services/review/settle.ts";
import { useApiMutation } from "../hooks/useApi.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Field, Textarea } from "../ui/Field.tsx";
import { plural } from "../ui/format.ts";
import { DISPOSITION_LOOKS, dispositionLabel } from "./words.ts";

/** Fixed when the dialog opens, so that what is settled is what it says. */
export interface Draft {
  of: Settlement["of"];
  disposition: Disposition;
  count: number;
  noun: "step" | "fork";
  kind: ReviewKind | undefined;
  about: string;
}

interface SettleDialogProps {
  draft: Draft | undefined;
  onClose: () => void;
  onSettled: (settled: Settled, draft: Draft) => void;
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function SettleDialog({ draft, onClose, onSettled }: SettleDialogProps): ReactNode {
  const formId = useId();
  const settling = useApiMutation("/api/dashboard/review/dispositions");

  function close(): void {
    settling.reset();
    onClose();
  }

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (!draft || settling.isPending) return;
    const fields = new FormData(event.currentTarget);
    const chosen = { disposition: fields.get("disposition") as Disposition, note: fields.get("note") as string };
    // This runs once the queue has been loaded again, so the next key never lands on a settled group.
    const onSuccess = (settled: Settled): void => {
      close();
      onSettled(settled, draft);
    };
    settling.mutate({ ...chosen, of: draft.of }, { onSuccess });
  }

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" form={formId} variant="primary" busy={settling.isPending}>
        Record on the ledger
      </Button>
    </>
  );

  return (
    <Dialog
      open={draft !== undefined}
      onClose={close}
      title={draft && `Settle ${plural(draft.count, draft.noun)}`}
      description={<span className="wrap-anywhere">{draft?.about}</span>}
      footer={footer}
      error={settling.error}
    >
      <form id={formId} onSubmit={submit} className="flex flex-col gap-4">
        <Field
          label="Note"
          hint="Optional. Everyone who can sign in may read it. Enter records; Shift and Enter starts a line."
        >
          <Textarea name="note" maxLength={2000} onKeyDown={submitOnEnter} />
        </Field>
        <fieldset className="flex flex-col gap-1.5">
          <legend className="mb-1.5 text-xs font-medium">Disposition</legend>
          {DISPOSITIONS.map((disposition) => (
            <label
              key={disposition}
              className="flex cursor-pointer items-center gap-3 rounded-md border px-3 py-1.5 has-checked:border-accent has-checked:bg-accent-soft"
            >
              <input
                type="radio"
                name="disposition"
                value={disposition}
                defaultChecked={disposition === draft?.disposition}
                className="accent-accent"
              />
              <span>
                <span className="block font-medium">{dispositionLabel(disposition, draft?.kind)}</span>
                <span className="block text-xs text-muted">{DISPOSITION_LOOKS[disposition].meaning}</span>
              </span>
            </label>
          ))}
        </fieldset>
      </form>
    </Dialog>
  );
}
