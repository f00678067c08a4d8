"use client";
import { Eye, EyeOff } from "lucide-react";
import { type FormEvent, type ReactNode, useId, useState } from "react";
import type { StepRecord } from "@/lib/core/records/record.ts";
import type { Scope } from "@/lib/core/records/scope.ts";
import type { Action, TaskOrigin } from "@/lib/core/records/step.ts";
import type { MaskedContent } from "@/lib/services/privacy/mask-content.ts";
import { useApi, useApiMutation } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { WhatErased } from "../retention/Keeping.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { Button } from "../ui/Button.tsx";
import { DefinitionList } from "../ui/DefinitionList.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Field, Textarea } from "../ui/Field.tsx";
import { Notice } from "../ui/Notice.tsx";
import { ScopeView } from "../ui/ScopeView.tsx";
import { fieldText } from "./field-text.ts";

/** The fields that hold an action's main text, in the order shown. */
const BODIES = ["goal", "command", "content", "args", "body"];
const SCOPES = ["scope", "reserved", "permits"];
const PROSE = ["task", "prompt", "delegate", "message", "memory.write", "finish"];

function Value({ name, value }: { name: string; value: unknown }): ReactNode {
  if (name === "ok" && value === null) return "Not known";
  if (SCOPES.includes(name)) return <ScopeView scope={value as Scope} />;
  if (name === "boundaries") return <AgentText text={(value as string[]).join("\n")} limit={600} />;
  if (name === "origin") {
    const facts = Object.entries(value as TaskOrigin).map(([term, held]) => `${term}: ${held}`);
    return <AgentText mono text={facts.join("\n")} />;
  }
  if (name !== "labels" && name !== "rules") return <AgentText mono text={fieldText(name, value)} limit={600} />;
  const lines = Object.entries(value as Record<string, object>).flatMap(([id, terms]) => [
    id,
    ...Object.entries(terms).map(([term, held]) => `  ${term}: ${[held].flat().join(", ") || "nobody"}`),
  ]);
  return <AgentText mono text={lines.join("\n")} limit={600} />;
}

/** An action that the server has already masked. */
function ActionView({ action }: { action: Action }): ReactNode {
  const fields = Object.entries(action).filter(([name]) => name !== "type");
  const rest = fields.filter(([name]) => !BODIES.includes(name));
  return (
    <div className="flex flex-col gap-3">
      {fields
        .filter(([name, value]) => BODIES.includes(name) && value !== "")
        .map(([name, value]) => (
          <AgentText
            key={name}
            text={fieldText(name, value)}
            mono={!PROSE.includes(action.type)}
            className="rounded-md border bg-subtle px-3 py-2"
          />
        ))}
      {rest.length > 0 && (
        <DefinitionList
          className="text-xs"
          items={rest.map(([name, value]) => ({ term: name, value: <Value name={name} value={value} /> }))}
        />
      )}
    </div>
  );
}

interface RevealProps {
  index: number;
  label: string | undefined;
  /** The uncut content is on show. */
  isWhole: boolean;
  onClose: () => void;
  onRevealed: (content: MaskedContent) => void;
}

function RevealDialog({ index, label, isWhole, onClose, onRevealed }: RevealProps): ReactNode {
  const form = useId();
  const reveal = useApiMutation("/api/dashboard/steps/[index]/reveal", {
    params: { index },
    onSuccess: (content) => onRevealed(content),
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
      error={reveal.error}
      title={`Reveal ${label ?? ""}`}
      description="Only this label's text, in this step, until you leave it. Your name and reason go on the ledger first, also for any other label that covers the same text."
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
        <Field label="Reason">
          <Textarea name="reason" required maxLength={2000} />
        </Field>
      </form>
    </Dialog>
  );
}

const MOST_BUTTONS = 50;
const AND = new Intl.ListFormat("en-GB", { type: "conjunction" });

function revealedSentence({ revealed = [], masked }: Extract<MaskedContent, { state: "shown" }>): string {
  const whole = revealed.filter((label) => !masked.includes(label));
  const names = [...whole, ...revealed.filter((label) => masked.includes(label)).map((label) => `part of ${label}`)];
  return `${AND.format(names)} ${names.length > 1 ? "are" : "is"} revealed, and that is on the ledger.`;
}

interface ContentProps {
  step: Pick<StepRecord, "index" | "chain" | "verdict" | "enforced">;
  content: MaskedContent;
}

/** Give it a `key` for each step, so that a revealed value goes when the step does. */
export function StepContent({ step: { index, chain, verdict, enforced }, content }: ContentProps): ReactNode {
  const canReveal = useViewer().can.review;
  const [isWhole, setWhole] = useState(false);
  const [asking, setAsking] = useState<string>();
  const [revealed, setRevealed] = useState<MaskedContent>();
  const whole = useApi("/api/dashboard/steps/[index]/content", { params: { index }, enabled: isWhole });
  const shown = content.state === "shown" ? (revealed ?? whole.data ?? content) : content;
  if (shown.state === "erased")
    return (
      <Notice title="This content was erased.">
        <WhatErased trajectory={chain} />
        The record, and what it proves, remain.
      </Notice>
    );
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
          {revealedSentence(shown)}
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
          onRevealed={(opened) => {
            setRevealed(opened);
            setAsking(undefined);
          }}
        />
      )}
    </div>
  );
}
