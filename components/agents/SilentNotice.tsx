import type { ReactNode } from "react";
import { SILENT_AFTER_DAYS } from "@/lib/services/agents/find-silent.ts";
import type { AgentRow } from "@/lib/services/agents/list-agents.ts";
import { plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";

const MOST_NAMED = 5;

export function SilentNotice({ agents }: { agents: AgentRow[] }): ReactNode {
  const silent = agents.filter(({ isSilent }) => isSilent).map(({ id }) => id);
  if (silent.length === 0) return null;
  const more = silent.length > MOST_NAMED ? `, and ${silent.length - MOST_NAMED} more` : "";
  return (
    <Notice
      title={`${plural(silent.length, "agent has", "agents have")} gone silent: ${silent.slice(0, MOST_NAMED).join(", ")}${more}.`}
    >
      A silent agent has put no action to the gate for {SILENT_AFTER_DAYS} days. It may be unused, or its hook may be
      switched off. Its owner can tell with <code className="font-mono text-xs">holdfast doctor</code>.
    </Notice>
  );
}
