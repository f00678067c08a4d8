"use client";
import type { ReactNode } from "react";
import { useApi } from "../hooks/useApi.ts";
import { AwaitedRow } from "../motions/AwaitedRow.tsx";
import { Card } from "../ui/Card.tsx";

export function AwaitedAgents(): ReactNode {
  const { data: agents = [] } = useApi("/api/dashboard/motions/awaited-agents", { live: true });
  if (agents.length === 0) return null;
  return (
    <Card flush title="Waiting for votes" description="The gate refuses their tokens until their motions are ratified.">
      <ul aria-label="Agents that wait for votes" className="divide-y">
        {agents.map((agent) => (
          <AwaitedRow
            key={`${agent.motion} ${agent.id}`}
            title={agent.id}
            detail={`Role ${agent.role}, owned by ${agent.owner ?? "nobody"}. Proposed by ${agent.proposedBy}.`}
            votes={agent}
          />
        ))}
      </ul>
    </Card>
  );
}
