"use client";
import { RefreshCw } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Expiry } from "@/components/enrol/EnrolledFacts.tsx";
import type { Agent } from "@/lib/core/records/policy.ts";
import type { AgentDetail } from "@/lib/services/agents/read-agent.ts";
import { replaceTokens } from "../authority/changes.ts";
import { KeyList } from "../authority/KeyList.tsx";
import { trajectoryHref } from "../authority/links.ts";
import { ProposeButton } from "../authority/ProposeButton.tsx";
import { Card } from "../ui/Card.tsx";
import { DefinitionList } from "../ui/DefinitionList.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Hash } from "../ui/Hash.tsx";
import { ScopeView } from "../ui/ScopeView.tsx";
import { Time } from "../ui/Time.tsx";
import { ChainHealth } from "./badges.tsx";
import { TokenDialog } from "./TokenDialog.tsx";

export function Listing({ agent }: { agent: AgentDetail }): ReactNode {
  const { listing, enrolled, ownerName, scope } = agent;
  return (
    <Card title="Authority">
      {listing ? (
        <DefinitionList
          items={[
            { term: "Owner", value: ownerName },
            listing.team !== undefined && { term: "Team", value: listing.team },
            { term: "Opens tasks", value: listing.opensTasks ? "Yes" : "No, it only takes delegations" },
            {
              term: "Role",
              value: (
                <Link href="/policy?tab=roles" className="link">
                  {listing.role}
                </Link>
              ),
            },
            { term: "Scope", value: <ScopeView scope={scope} most={12} /> },
          ]}
        />
      ) : enrolled ? (
        <p className="text-muted">
          It holds nothing. It was an agent of {ownerName}, in the role {enrolled.role}.
        </p>
      ) : (
        <p className="text-muted">
          The policy does not list this agent, so it has no role. As a delegate it holds only what it is handed, and the
          credential and owner of the nearest listed agent above it stand for it.
        </p>
      )}
    </Card>
  );
}

function Tokens({ agent: { id, version }, listing }: { agent: AgentDetail; listing: Agent }): ReactNode {
  const dialog = (close: () => void): ReactNode => (
    <TokenDialog
      title={`Give ${id} a new token`}
      description="Its present tokens stop working once this is ratified. The new one is made in this browser."
      motionWith={({ tokenHash }) => replaceTokens(id, tokenHash)}
      version={version}
      onClose={close}
    />
  );
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
      <div className="flex flex-col">
        {!listing.tokens?.length && <span className="text-faint">None</span>}
        {listing.tokens?.map((hash) => (
          <Hash key={hash} value={hash} label="the token's hash" />
        ))}
      </div>
      <ProposeButton variant="ghost" size="sm" icon={RefreshCw} dialog={dialog}>
        New token
      </ProposeButton>
    </div>
  );
}

export function Credentials({ agent }: { agent: AgentDetail }): ReactNode {
  const { id, listing, enrolled, keys, version, signedEvents, forks, activity } = agent;
  const forked = (
    <ul>
      {forks.map(({ index, trajectory, from, time }) => (
        <li key={index}>
          <Link href={trajectoryHref(trajectory)} prefetch={false} className="link">
            {trajectory}
          </Link>{" "}
          <span className="text-muted">
            from event {from + 1}, <Time value={time} format="relative" />
          </span>
        </li>
      ))}
    </ul>
  );
  return (
    <Card
      title="Credentials and event chains"
      footer={
        activity?.forks
          ? "A fork is two signed histories of one trajectory: the key was copied, or the agent rewrote its past."
          : undefined
      }
    >
      <DefinitionList
        items={[
          enrolled?.name !== undefined && { term: "Laptop", value: enrolled.name },
          enrolled && { term: "Enrolled", value: <Time value={enrolled.time} format="minute" /> },
          enrolled && { term: "Credential", value: <Expiry enrolled={enrolled} /> },
          enrolled && listing && { term: "Key", value: <Hash value={listing.keys![0]!} label="its key" /> },
          !enrolled && listing && { term: "Tokens", value: <Tokens agent={agent} listing={listing} /> },
          !enrolled &&
            listing && {
              term: "Keys",
              value: <KeyList section="agents" owner={{ id, name: id }} keys={keys} version={version} />,
            },
          {
            term: "Signed steps",
            value: `${formatCount(signedEvents)} of its ${plural(activity?.steps ?? 0, "step")}`,
          },
          { term: "Chain health", value: <ChainHealth agent={agent} /> },
          forks.length > 0 && { term: "Forked in", value: forked },
        ]}
      />
    </Card>
  );
}
