"use client";
import { type ReactNode, type SubmitEvent, useId, useState } from "react";
import type { ClockJump } from "@/lib/services/retention/confirm-date.ts";
import { useApiMutation } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Field, Input } from "../ui/Field.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Time } from "../ui/Time.tsx";

/** The field starts empty, so that the date is the authority's own word. */
function ConfirmDate({ onClose }: { onClose: () => void }): ReactNode {
  const form = useId();
  const [date, setDate] = useState("");
  const confirm = useApiMutation("/api/dashboard/retention/date", { onSuccess: onClose });
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    confirm.mutate({ date });
  }
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={form} variant="primary" disabled={!date} busy={confirm.isPending}>
        Confirm
      </Button>
    </>
  );
  return (
    <Dialog
      open
      onClose={onClose}
      title="Confirm the date"
      description="If the gate's clock agrees with you, retention goes on, and at once erases all that has fallen due."
      footer={footer}
      error={confirm.error}
    >
      <form id={form} onSubmit={submit}>
        <Field label="Today's date" hint="Your confirmation is recorded on the ledger.">
          <Input type="date" value={date} onChange={({ target }) => setDate(target.value)} />
        </Field>
      </form>
    </Dialog>
  );
}

export function ClockNotice({ jump: { since, now } }: { jump: ClockJump }): ReactNode {
  const { authority } = useViewer();
  const [isOpen, setOpen] = useState(false);
  const action = authority && (
    <Button size="sm" onClick={() => setOpen(true)}>
      Confirm the date
    </Button>
  );
  return (
    <>
      <Notice banner tone="warning" title="Retention is paused until an authority confirms the date." action={action}>
        The gate last knew the time on <Time value={since} format="date" />, and its clock now says{" "}
        <Time value={now} format="date" />. Either the clock is wrong, or the gate was off for over a week.
      </Notice>
      {isOpen && <ConfirmDate onClose={() => setOpen(false)} />}
    </>
  );
}
