"use client";
import { Lock } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { holdCoverage, nameOfHeld } from "@/lib/services/retention/words.ts";
import type { HoldView } from "@/lib/services/retention/view-holds.ts";
import { ProposeButton } from "../authority/ProposeButton.tsx";
import { useViewer } from "../hooks/useViewer.ts";
import { MotionFormDialog } from "../motions/MotionFormDialog.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { Field, Textarea } from "../ui/Field.tsx";
import { plural } from "../ui/format.ts";
import { Time } from "../ui/Time.tsx";

function ReleaseDialog({ hold: { id, target }, onClose }: { hold: HoldView; onClose: () => void }): ReactNode {
  const [reason, setReason] = useState("");
  return (
    <MotionFormDialog
      onClose={onClose}
      title={`Release hold ${id}`}
      description={`It covers ${holdCoverage(target)}. Once it is released, what is past the policy's retention is erased.`}
      request={{ kind: "release", hold: id, title: `Release hold ${id}`, reason }}
    >
      <Field label="Reason" hint="For the authorities who vote. The hold stands until they ratify this.">
        <Textarea rows={2} maxLength={20_000} value={reason} onChange={(event) => setReason(event.target.value)} />
      </Field>
    </MotionFormDialog>
  );
}

function Target({ target }: Pick<HoldView, "target">): ReactNode {
  if ("subject" in target) return nameOfHeld(target);
  const [kind, folder, id] =
    "agent" in target ? ["agent", "agents", target.agent] : ["trajectory", "trajectories", target.trajectory];
  return (
    <>
      {kind}{" "}
      <Link href={`/${folder}/${encodeURIComponent(id)}`} prefetch={false} className="link">
        {id}
      </Link>
    </>
  );
}

function HoldRow({ hold }: { hold: HoldView }): ReactNode {
  const { id, target, name, time, reason, releasing, released } = hold;
  const motion = released?.motion ?? releasing;
  return (
    <li id={id} className="flex flex-wrap items-start gap-x-6 gap-y-2 px-4 py-3 target:bg-accent-soft">
      <div className="min-w-0 flex-1 basis-64">
        <div className="flex flex-wrap items-center gap-x-2">
          <span className="min-w-0 font-medium wrap-anywhere">
            Hold {id} on <Target target={target} />
          </span>
          {released ? <Badge>Released</Badge> : releasing && <Badge tone="accent">Release proposed</Badge>}
        </div>
        {reason ? <AgentText text={reason} /> : <div className="text-muted">Its reason is no longer stored.</div>}
        <div className="text-xs text-muted">
          Placed by <bdi>{name}</bdi> <Time value={time} format="relative" />
          {released && (
            <>
              , and released <Time value={released.time} format="relative" />
            </>
          )}
        </div>
      </div>
      {motion ? (
        <LinkButton size="sm" href={`/motions/${motion}`}>
          Open motion {motion}
        </LinkButton>
      ) : (
        <ProposeButton size="sm" dialog={(close) => <ReleaseDialog hold={hold} onClose={close} />}>
          Propose release
        </ProposeButton>
      )}
    </li>
  );
}

export function Holds({ holds, more }: { holds: HoldView[]; more: number }): ReactNode {
  const { limits } = useViewer();
  return (
    <Card
      flush
      title="Holds"
      description="Neither retention nor a motion erases what a hold covers."
      footer={more > 0 && `The list leaves out ${plural(more, "older hold")}.`}
    >
      {holds.length === 0 && (
        <EmptyState icon={Lock} title={limits ? "No hold that you can see" : "No hold stands"}>
          A reviewer or an authority places one when a dispute or an inquiry needs content kept.
        </EmptyState>
      )}
      <ul className="divide-y">
        {holds.map((hold) => (
          <HoldRow key={hold.id} hold={hold} />
        ))}
      </ul>
    </Card>
  );
}
