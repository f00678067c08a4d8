import Link from "next/link";
import type { ReactNode } from "react";
import type { Escalation, MotionView } from "@/lib/services/motions/view-motion.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Card } from "../ui/Card.tsx";
import { DefinitionList } from "../ui/DefinitionList.tsx";
import { Notice } from "../ui/Notice.tsx";
import { StepRow } from "./StepRow.tsx";

/** The proposer's own words. They come after what the motion does, since they need not be true. */
export function Reason({ view: { motion, reason, cites } }: { view: MotionView }): ReactNode {
  const description = "agent" in motion.proposer ? "An agent wrote this. Judge the change by what it does." : undefined;
  return (
    <Card flush title="The proposer's reason" description={description}>
      <div className="p-4">
        {reason === undefined && (
          <Notice tone="danger">The stored words are missing, or do not match their hash on the ledger.</Notice>
        )}
        {reason === "" && <p className="text-muted">None was given.</p>}
        {reason && <AgentText text={reason} />}
      </div>
      {cites.length > 0 && (
        <>
          <h3 className="border-y bg-subtle px-4 py-2 font-medium">Cited steps</h3>
          <ul className="divide-y">
            {cites.map(({ trajectory, id, step }, at) =>
              step ? (
                <StepRow key={at} step={step} />
              ) : (
                <li key={at} className="px-4 py-2 text-warning">
                  <AgentText text={`The ledger has no step ${id} in ${trajectory}.`} />
                </li>
              ),
            )}
          </ul>
        </>
      )}
    </Card>
  );
}

export function EscalatedAction({
  escalation: { step, why, action, isCut, goal, owner },
}: {
  escalation: Escalation;
}): ReactNode {
  const fields = Object.entries(action ?? {}).map(([term, value]) => ({
    term,
    value: <AgentText mono text={typeof value === "string" ? value : JSON.stringify(value, null, 2)} />,
  }));
  const trajectory = `/trajectories/${encodeURIComponent(step.trajectory)}?${new URLSearchParams({ step: step.id })}`;
  const links = (
    <>
      <Link href={`/steps/${step.index}`} prefetch={false} className="link">
        Open the step
      </Link>
      {" · "}
      <Link href={trajectory} prefetch={false} className="link">
        See it in its trajectory
      </Link>
    </>
  );
  return (
    <>
      <Card title="The action" footer={links}>
        {isCut && (
          <Notice tone="warning" className="mb-3">
            It is too long to show whole. An approval covers the part that is not shown, too.
          </Notice>
        )}
        {action ? (
          <DefinitionList items={fields} />
        ) : (
          <p className="text-muted">Its content was erased, or does not match its hash.</p>
        )}
      </Card>
      <Card title="Why it needs a person">
        <DefinitionList
          items={[
            { term: "The gate", value: <AgentText text={why} /> },
            goal !== undefined && { term: "The task", value: <AgentText text={goal} limit={400} /> },
            owner !== undefined && {
              term: "Who may use it",
              value: <AgentText text={`${owner} or any of its helpers in this trajectory, once between them`} />,
            },
          ]}
        />
      </Card>
    </>
  );
}
