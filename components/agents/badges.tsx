import { Ban, CircleDot, Clock, Eye, GitFork, OctagonPause, ShieldCheck, Unplug, VolumeX } from "lucide-react";
import type { ReactNode } from "react";
import type { AgentRow } from "@/lib/services/agents/list-agents.ts";
import { Badge } from "../ui/Badge.tsx";
import { formatCount, plural } from "../ui/format.ts";

const STATES = {
  active: { word: "Active", tone: "success", icon: CircleDot },
  suspended: { word: "Suspended", tone: "warning", icon: OctagonPause },
  revoked: { word: "Revoked", tone: "danger", icon: Ban },
  silent: { word: "Silent", tone: "warning", icon: VolumeX },
  expired: { word: "Expired", tone: "outline", icon: Clock },
  ended: { word: "Ended", tone: "outline", icon: Unplug },
} as const;

export function StateBadge({ agent }: { agent: AgentRow }): ReactNode {
  const { state, enrolled } = agent;
  const ifFree = enrolled?.ended ? "ended" : enrolled?.hasExpired ? "expired" : agent.isSilent ? "silent" : "active";
  const { word, tone, icon } = STATES[state.status === "active" ? ifFree : state.status];
  return (
    <Badge tone={tone} icon={icon}>
      {word}
    </Badge>
  );
}

/** By what the agent does, and not only by what the policy says: one that never asks is not enforced. */
export function ModeBadge({ agent: { listing, isOnlyObserved } }: { agent: AgentRow }): ReactNode {
  if (!isOnlyObserved) return <Badge icon={ShieldCheck}>Enforced</Badge>;
  return (
    <Badge tone="outline" icon={Eye}>
      {listing?.mode === "observe" ? "Trial run" : "Only observed"}
    </Badge>
  );
}

export function ChainHealth({ agent: { activity, signedEvents } }: { agent: AgentRow }): ReactNode {
  if (activity?.forks) {
    return (
      <Badge tone="danger" icon={GitFork}>
        {plural(activity.forks, "fork")}
      </Badge>
    );
  }
  if (signedEvents === 0) return <span className="whitespace-nowrap text-faint">None</span>;
  return <span className="whitespace-nowrap">{formatCount(signedEvents)} signed, no fork</span>;
}
