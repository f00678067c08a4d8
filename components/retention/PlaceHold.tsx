"use client";
import { Lock } from "lucide-react";
import { type ReactNode, type SubmitEvent, useId, useState } from "react";
import type { HoldRequest } from "@/lib/gate/schemas/retention.ts";
import { ProposeButton } from "../authority/ProposeButton.tsx";
import { useApiMutation } from "../hooks/useApi.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Field, Input, Select, Textarea } from "../ui/Field.tsx";
import { Notice } from "../ui/Notice.tsx";

const KINDS = {
  trajectory: { label: "A trajectory", field: "Trajectory's id", covers: "It covers this one trajectory." },
  subject: {
    label: "A subject",
    field: "Subject's reference",
    covers: "It covers all of this subject's trajectories, later ones too.",
  },
  agent: {
    label: "An agent",
    field: "Agent's id",
    covers: "It covers every trajectory in which this agent or its helpers act, later ones too.",
  },
};

export interface Held {
  on: keyof typeof KINDS;
  id: string;
}

interface PlaceHoldProps {
  /** Without it, the form asks what to hold. */
  given?: Held;
  onPlaced?: (hold: string) => void;
}

function HoldDialog({ given, onPlaced, onClose }: PlaceHoldProps & { onClose: () => void }): ReactNode {
  const form = useId();
  const [{ on, id }, setHeld] = useState<Held>(given ?? { on: "trajectory", id: "" });
  const [reason, setReason] = useState("");
  const place = useApiMutation("/api/dashboard/retention/holds", {
    onSuccess: (hold) => {
      onPlaced?.(hold.id);
      if (!hold.coversNothingYet) onClose();
    },
  });
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    place.mutate({ target: { [on]: id.trim() } as HoldRequest["target"], reason });
  }
  if (place.data?.coversNothingYet) {
    return (
      <Dialog
        open
        onClose={onClose}
        title={`Hold ${place.data.id} is in force`}
        footer={<Button onClick={onClose}>Done</Button>}
      >
        <Notice tone="warning" title="No trajectory has this subject so far.">
          The hold covers later ones. If you expected some, check the spelling and the case, and place another hold.
        </Notice>
      </Dialog>
    );
  }
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button
        type="submit"
        form={form}
        variant="primary"
        disabled={!id.trim() || !reason.trim()}
        busy={place.isPending}
      >
        Place the hold
      </Button>
    </>
  );
  return (
    <Dialog
      open
      onClose={onClose}
      title={given ? `Place a hold on this ${on}` : "Place a hold"}
      description={`It stops retention and erasure at once. Only a ratified motion releases it. ${given ? KINDS[on].covers : ""}`}
      footer={footer}
      error={place.error}
    >
      <form id={form} onSubmit={submit} className="flex flex-col gap-4">
        {!given && (
          <>
            <Field label="Hold">
              <Select value={on} onChange={({ target }) => setHeld({ on: target.value as Held["on"], id })}>
                {Object.entries(KINDS).map(([kind, { label }]) => (
                  <option key={kind} value={kind}>
                    {label}
                  </option>
                ))}
              </Select>
            </Field>
            <Field label={KINDS[on].field} hint={KINDS[on].covers}>
              <Input autoComplete="off" value={id} onChange={({ target }) => setHeld({ on, id: target.value })} />
            </Field>
          </>
        )}
        <Field label="Reason" hint="Such as a case's number. It outlives the content, so leave personal details out.">
          <Textarea rows={2} maxLength={2000} value={reason} onChange={({ target }) => setReason(target.value)} />
        </Field>
      </form>
    </Dialog>
  );
}

export function PlaceHold(props: PlaceHoldProps): ReactNode {
  return (
    <ProposeButton icon={Lock} dialog={(close) => <HoldDialog {...props} onClose={close} />}>
      Place a hold
    </ProposeButton>
  );
}
