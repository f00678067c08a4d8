"use client";
import { Eye, EyeOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { StepRecord } from "@/lib/core/records/record.ts";
import type { MaskedContent } from "@/lib/services/privacy/mask-content.ts";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { ActionView } from "./ActionView.tsx";
import { RevealDialog } from "./RevealDialog.tsx";

const MOST_BUTTONS = 50;

interface ContentProps {
  step: Pick<StepRecord, "index" | "verdict" | "enforced">;
  content: MaskedContent;
}

/** Give it a `key` for each step, so that a revealed value goes when the step does. */
export function StepContent({ step: { index, verdict, enforced }, content }: ContentProps): ReactNode {
  const canReveal = useViewer().can.review;
  const [isWhole, setWhole] = useState(false);
  const [asking, setAsking] = useState<string>();
  const [revealed, setRevealed] = useState<{ label: string; content: MaskedContent }>();
  const whole = useApi("/api/dashboard/steps/[index]/content", { params: { index }, enabled: isWhole });
  const shown = content.state === "shown" ? (revealed?.content ?? whole.data ?? content) : content;
  if (shown.state === "erased")
    return <Notice title="This content was erased.">The record, and what it proves, remain.</Notice>;
  if (shown.state === "altered") {
    return (
      <Notice tone="danger" title="This content is not shown.">
        It is missing from the database, or is not what the record was hashed with.
      </Notice>
    );
  }
  return (
    <div className="flex flex-col gap-3">
      {revealed && (
        <Notice
          tone="warning"
          action={
            <Button size="sm" icon={EyeOff} onClick={() => setRevealed(undefined)}>
              Hide again
            </Button>
          }
        >
          {revealed.label} is revealed, and that is on the ledger.
        </Notice>
      )}
      <ActionView action={shown.action} />
      {verdict === "redact" && (
        <p className="text-xs text-muted">
          {enforced
            ? "This is what the agent wrote. The labels that failed were removed before it was passed on."
            : "Only observed: this was passed on with nothing removed."}
        </p>
      )}
      {whole.error && <Notice tone="danger">{whole.error.message}</Notice>}
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {shown.isCut && !revealed && (
          <Button size="sm" busy={whole.isFetching} onClick={() => (isWhole ? whole.refetch() : setWhole(true))}>
            This is cut. Load all of it
          </Button>
        )}
        {canReveal &&
          shown.masked.slice(0, MOST_BUTTONS).map((label) => (
            <Button key={label} size="sm" icon={Eye} onClick={() => setAsking(label)} className="max-w-full">
              <span className="truncate">Reveal {label}</span>
            </Button>
          ))}
      </div>
      {canReveal && (
        <RevealDialog
          index={index}
          label={asking}
          isWhole={isWhole}
          onClose={() => setAsking(undefined)}
          onRevealed={(label, opened) => {
            setRevealed({ label, content: opened });
            setAsking(undefined);
          }}
        />
      )}
    </div>
  );
}
