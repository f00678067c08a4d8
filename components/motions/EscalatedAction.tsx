import Link from "next/link";
import type { ReactNode } from "react";
import type { Escalation } from "@/lib/services/motions/view-motion.ts";
import { fieldText } from "../step/field-text.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Card } from "../ui/Card.tsx";
import { DefinitionList } from "../ui/DefinitionList.tsx";
import { Notice } from "../ui/Notice.tsx";

export function EscalatedAction({
  escalation: { step, why, action, isCut, command, objectedTo, goal, owner },
}: {
  escalation: Escalation;
}): ReactNode {
  const fields = Object.entries(action ?? {}).map(([term, value]) => ({
    term,
    value: <AgentText mono text={fieldText(term, value)} />,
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
        {action?.type === "shell" && action.confined === false && (
          <Notice tone="warning" className="mb-3">
            It would run outside confinement. It could read and change all that the agent&apos;s account can, and
            nothing would be measured.
          </Notice>
        )}
        {action ? (
          <DefinitionList
            items={[command !== undefined && { term: "made by", value: <AgentText mono text={command} /> }, ...fields]}
          />
        ) : (
          <p className="text-muted">Its content was erased, or does not match its hash.</p>
        )}
      </Card>
      <Card title="Why it needs a person">
        <DefinitionList
          items={[
            { term: "The gate", value: <AgentText text={why} /> },
            objectedTo !== undefined && { term: "Because it would", value: <AgentText mono text={objectedTo} /> },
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
