import type { ReactNode } from "react";
import type { AgentRow } from "@/lib/services/agents/list-agents.ts";
import { StopButton } from "../motions/StopButton.tsx";

/** It stays mounted once the agent is stopped, with only its button hidden, so that its dialog can say how it went. */
export function AgentStop({ agent, size }: { agent: AgentRow; size?: "sm" }): ReactNode {
  return (
    <div className={agent.state.status === "active" ? "contents" : "contents [&>button]:hidden"}>
      <StopButton target={{ agent: agent.id }} observed={agent.isOnlyObserved} size={size} />
    </div>
  );
}
