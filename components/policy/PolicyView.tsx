"use client";
import { GitPullRequest } from "lucide-react";
import Link from "next/link";
import { useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { ratificationOf } from "@/lib/core/records/policy.ts";
import type { VersionView } from "@/lib/services/policy/list-versions.ts";
import type { PolicyInForce } from "@/lib/services/policy/read-policy.ts";
import { RatificationFacts } from "../authority/RatificationFacts.tsx";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { DiffView } from "../motions/DiffView.tsx";
import { DirectionBadge, MeaningList } from "../motions/Meaning.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { plural } from "../ui/format.ts";
import { Hash } from "../ui/Hash.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { Time } from "../ui/Time.tsx";
import { Enrolment, Labels, Roles, Tools } from "./PolicyParts.tsx";
import { RuleList } from "./RuleList.tsx";
import { StarterOffer } from "./StarterOffer.tsx";

const NAMES = new Intl.ListFormat("en-GB");

function Version({ view, ledger }: { view: VersionView; ledger: string }): ReactNode {
  const { version, time, motion, proposer, proposerName, ratifiedBy, meaning, diff } = view;
  const people = NAMES.format(ratifiedBy.map(({ name }) => name));
  const proposedBy = proposer && ("agent" in proposer ? `the agent ${proposerName}` : proposerName);
  return (
    <div className="grid items-start gap-4 xl:grid-cols-2">
      <Card
        title={`Version ${version}`}
        description={
          <>
            {meaning ? `Ratified by ${people}` : `Founded with ${people} as authorities`} on <Time value={time} />
            {proposedBy && `. Proposed by ${proposedBy}`}
          </>
        }
        actions={
          meaning && (
            <>
              <DirectionBadge direction={meaning.direction} />
              {motion && (
                <Link href={`/motions/${motion}`} className="link">
                  Motion {motion}
                </Link>
              )}
            </>
          )
        }
      >
        <div>
          {meaning ? (
            <MeaningList meaning={meaning} />
          ) : (
            <>
              <span className="text-muted">Founding digest</span> <Hash value={ledger} label="founding digest" full />
            </>
          )}
        </div>
      </Card>
      {diff && diff.length > 0 && <DiffView hunks={diff} />}
    </div>
  );
}

/** The versions below `before`. A version never changes, so nothing here is polled. */
function History({ before }: { before: number }): ReactNode {
  const query = useApi("/api/dashboard/policy/history", { query: { before } });
  const [showsEarlier, setShowsEarlier] = useState(false);
  return (
    <QueryState query={query}>
      {({ versions, next, ledger }) => (
        <>
          {versions.length === 0 && <p className="text-muted">No other version is within what you may see.</p>}
          {versions.map((view) => (
            <Version key={view.version} view={view} ledger={ledger} />
          ))}
          {next !== undefined && showsEarlier && <History before={next} />}
          {next !== undefined && !showsEarlier && (
            <Button className="self-start" onClick={() => setShowsEarlier(true)}>
              Show earlier versions
            </Button>
          )}
        </>
      )}
    </QueryState>
  );
}

function sizeOf(section: object | undefined): number {
  return Object.keys(section ?? {}).length;
}

function PolicyTabs({ policy, rules, yaml, version, gateKey, behind }: PolicyInForce): ReactNode {
  const { limits } = useViewer();
  const [wanted, setTab] = useQueryState("tab", { defaultValue: "rules" });
  const ratification = (
    <Card
      title="Ratification"
      description="How this policy changes."
      footer={
        <>
          The gate signs with <Hash value={gateKey} label="the gate's key" />
        </>
      }
    >
      <RatificationFacts ratification={ratificationOf(policy)} authorities={sizeOf(policy.authorities)} />
    </Card>
  );
  const tabs = [
    {
      id: "rules",
      label: "Rules",
      count: rules.length,
      panel: <RuleList rules={rules} exceptionQuorum={ratificationOf(policy).exceptionQuorum} />,
    },
    { id: "roles", label: "Roles", count: sizeOf(policy.roles), panel: <Roles policy={policy} /> },
    { id: "enrolment", label: "Enrolment", count: sizeOf(policy.enrolment), panel: <Enrolment policy={policy} /> },
    { id: "labels", label: "Labels", count: sizeOf(policy.labels), panel: <Labels policy={policy} /> },
    { id: "tools", label: "Tools", count: sizeOf(policy.tools), panel: <Tools policy={policy} /> },
    { id: "ratification", label: "Ratification", panel: ratification },
    { id: "yaml", label: "YAML", panel: <CodeBlock title="policy.yaml" code={yaml} /> },
    { id: "history", label: "History", count: limits ? undefined : version, panel: <History before={version + 1} /> },
  ];
  return (
    <>
      {limits?.teams && (
        <Notice>
          Other teams&apos; agents, and the rules that bind only them, are left out. A motion of yours leaves them as
          they are.
        </Notice>
      )}
      {behind > 0 && <Notice title="Still counting.">The counts lack the newest {plural(behind, "record")}.</Notice>}
      <Tabs label="Parts of the policy" tabs={tabs} value={wanted} onChange={setTab}>
        {(tabs.find(({ id }) => id === wanted) ?? tabs[0])?.panel}
      </Tabs>
    </>
  );
}

export function PolicyView(): ReactNode {
  const query = useApi("/api/dashboard/policy", { live: 10_000 });
  const { can } = useViewer();
  return (
    <>
      <PageHeader
        title="Policy"
        badge={query.data && <Badge>Version {query.data.version}</Badge>}
        description="What every action is checked against. Only a ratified motion changes it."
        actions={
          can.propose && (
            <LinkButton href="/motions/new" variant="primary" icon={GitPullRequest}>
              Propose an amendment
            </LinkButton>
          )
        }
      />
      <StarterOffer />
      <QueryState query={query}>{(data) => <PolicyTabs {...data} />}</QueryState>
    </>
  );
}
