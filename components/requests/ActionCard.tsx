import Link from "next/link";
import type { ReactNode } from "react";
import type { Action } from "@/lib/core/records/step.ts";
import type { StepLine } from "@/lib/services/motions/describe-step.ts";
import type { EscalatedStep } from "@/lib/services/motions/read-escalated.ts";
import { trajectoryHref } from "../authority/links.ts";
import { ACTION_LOOKS } from "../step/action-looks.ts";
import { fieldText } from "../step/field-text.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Card } from "../ui/Card.tsx";
import { DefinitionList } from "../ui/DefinitionList.tsx";
import { Notice } from "../ui/Notice.tsx";

/** These get the card's whole width. No field is left out: an approval is for all of them. */
const BLOCKS = ["command", "args", "content", "body", "deletes", "writes", "creates"];
/** An approver must not have to press "Show more" to find the end of a command. */
const SHOWN_AT_ONCE = 20_000;

function Block({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <div>
      <h3 className="mb-1 text-xs text-muted">{label}</h3>
      <AgentText mono text={text} limit={SHOWN_AT_ONCE} className="rounded-lg border bg-subtle px-3 py-2" />
    </div>
  );
}

function Fields({ action }: { action: Action }): ReactNode {
  const fields = new Map(Object.entries(action).map(([name, value]) => [name, fieldText(name, value)]));
  const short = [...fields].filter(([name]) => name !== "type" && !BLOCKS.includes(name));
  const list = short.length > 0 && (
    <DefinitionList items={short.map(([term, text]) => ({ term, value: <AgentText mono text={text} /> }))} />
  );
  const blocks = BLOCKS.map((name) => fields.get(name) && <Block key={name} label={name} text={fields.get(name)!} />);
  // A tool's name and a file's path say what their blocks are. A command's folder is an afterthought.
  const isListLast = action.type === "shell" || action.type === "changes";
  return (
    <>
      {!isListLast && list}
      {blocks}
      {isListLast && list}
    </>
  );
}

export function ActionCard({
  id,
  step,
  escalated,
  isStepInSight,
}: {
  id: string;
  step: StepLine;
  escalated: EscalatedStep;
  isStepInSight: boolean;
}): ReactNode {
  const { action, isCut, command, effect } = escalated;
  const links = isStepInSight && (
    <>
      <Link href={`/steps/${step.index}`} prefetch={false} className="link">
        Open the step
      </Link>
      {" · "}
      <Link href={trajectoryHref(step.trajectory, step.id)} prefetch={false} className="link">
        See it in its trajectory
      </Link>
    </>
  );
  return (
    <Card
      title="The action"
      actions={action && <span className="text-xs text-muted">{ACTION_LOOKS[action.type].label}</span>}
      footer={links}
    >
      <div className="flex flex-col gap-3">
        {isCut && (
          <Notice tone="warning">
            It is too long to show whole. An approval covers the part that is not shown, too.
          </Notice>
        )}
        {action?.type === "shell" && action.confined === false && (
          <Notice tone="warning">
            It would run outside confinement. It could read and change all that the agent&apos;s account can, and
            nothing would be measured.
          </Notice>
        )}
        {action?.type === "changes" && (
          <Notice>
            The command has already run, on a copy. While its changes wait, <code>holdfast changes --diff {id}</code>{" "}
            shows them, in the project&apos;s folder.
          </Notice>
        )}
        {command !== undefined && <Block label="made by" text={command} />}
        {action ? (
          <Fields action={action} />
        ) : (
          <>
            <p className="text-muted">Its content was erased, or does not match its hash.</p>
            <Block label="The recorded effect" text={effect} />
          </>
        )}
      </div>
    </Card>
  );
}
