import Link from "next/link";
import type { ReactNode } from "react";
import type { AgentRow } from "@/lib/services/agents/list-agents.ts";
import { agentHref } from "../authority/links.ts";
import { formatCount } from "../ui/format.ts";
import { ROW_LINK, Table, Td, Th, Tr } from "../ui/Table.tsx";
import { Time } from "../ui/Time.tsx";
import { AgentStop } from "./AgentStop.tsx";
import { ChainHealth, ModeBadge, StateBadge } from "./badges.tsx";

const WIDE = "max-xl:hidden";
const NOT_PHONE = "max-md:hidden";

function Row({ agent }: { agent: AgentRow }): ReactNode {
  const { id, listing, ownerName, activity } = agent;
  return (
    <Tr>
      <Td className="wrap-anywhere">
        <Link href={agentHref(id)} prefetch={false} className={ROW_LINK}>
          {id}
        </Link>
        {listing && <div className={`${NOT_PHONE} text-xs text-muted`}>Owner: {ownerName ?? "nobody"}</div>}
        {agent.isOnlyObserved && <div className="text-xs text-muted md:hidden">Only observed</div>}
      </Td>
      <Td>
        <StateBadge agent={agent} />
      </Td>
      <Td className={NOT_PHONE}>
        <ModeBadge agent={agent} />
      </Td>
      <Td className={NOT_PHONE}>{listing?.role ?? <span className="text-faint">None</span>}</Td>
      <Td className={WIDE}>
        <ChainHealth agent={agent} />
      </Td>
      <Td numeric className={NOT_PHONE}>
        {formatCount(activity?.steps ?? 0)}
      </Td>
      <Td className={`${NOT_PHONE} text-muted`}>
        {activity ? <Time value={activity.lastSeen} format="relative" /> : "Never"}
      </Td>
      <Td className="text-right">
        <AgentStop agent={agent} size="sm" />
      </Td>
    </Tr>
  );
}

export function AgentTable({ label, agents }: { label: string; agents: AgentRow[] }): ReactNode {
  return (
    <Table label={label} className="xl:table-fixed">
      <thead>
        <tr>
          <Th>Agent</Th>
          <Th className="w-28">State</Th>
          <Th className={`${NOT_PHONE} w-38`}>Mode</Th>
          <Th className={`${NOT_PHONE} w-28`}>Role</Th>
          <Th className={`${WIDE} w-38`}>Event chains</Th>
          <Th numeric className={`${NOT_PHONE} w-20`}>
            Steps
          </Th>
          <Th className={`${NOT_PHONE} w-30`}>Last seen</Th>
          <Th className="w-22">
            <span className="sr-only">Stop</span>
          </Th>
        </tr>
      </thead>
      <tbody>
        {agents.map((agent) => (
          <Row key={agent.id} agent={agent} />
        ))}
      </tbody>
    </Table>
  );
}
