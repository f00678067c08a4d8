import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import { adaptersFor } from "@/components/connect/adapters.ts";
import { AdapterTabs } from "@/components/connect/AdapterTabs.tsx";
import { Arrival } from "@/components/connect/Arrival.tsx";
import { Card } from "@/components/ui/Card.tsx";
import { CodeBlock } from "@/components/ui/CodeBlock.tsx";
import { PageHeader } from "@/components/ui/PageHeader.tsx";
import { isOpenTo } from "@/lib/core/checks/listed.ts";
import { seesAgent } from "@/lib/ledger/sight/sight.ts";
import { requireViewer } from "@/lib/server/auth/current.ts";
import { readArrivals } from "@/lib/services/agents/list-agents.ts";
import { policyInSight } from "@/lib/services/policy/policy-in-sight.ts";

export const metadata: Metadata = { title: "Connect" };

export default async function ConnectPage(): Promise<ReactNode> {
  const { viewer, ledger, settings } = await requireViewer({ sight: "filtered" });
  const { count } = await readArrivals(ledger);
  const policy = policyInSight(ledger, ledger.head.governance.policy);
  const roles = Object.keys(policy.enrolment ?? {}).filter((role) => isOpenTo(policy, { person: viewer.id, role }));
  const canLogIn = roles.length > 0;
  const agents = Object.entries(policy.agents ?? {}).filter(([id]) => seesAgent(ledger.sight, id));
  const [agent] = agents.find(([, { opensTasks, tokens }]) => opensTasks && tokens?.length) ?? [];
  return (
    <div className="flex max-w-4xl flex-col gap-5">
      <PageHeader
        title="Connect"
        description="Put an agent behind the gate. The lines below have this server's address filled in."
      />
      <Arrival wasEmpty={count === 0} />
      <Card title={canLogIn ? "1. Log your machine in" : "1. Give the agent its token and key"}>
        <div className="flex flex-col gap-3">
          {canLogIn && (
            <>
              <p>
                Run this where your agent runs, and confirm its code in this browser. The machine gets an agent of its
                own, which you own, in the role {roles.join(" or ")}. It signs every step, and renews itself.
              </p>
              <CodeBlock code={`holdfast login '${settings.publicUrl}'`} />
              <h3 className="mt-2 border-t pt-4 font-medium">Or, for a service or CI, use an agent of the policy</h3>
            </>
          )}
          <p>
            {agent === undefined
              ? "No agent in the policy can open a task yet. "
              : "For a new agent or a new token, go to "}
            <Link href="/agents" className="link">
              {agent === undefined ? "Add one" : "Agents"}
            </Link>
            . Start it as a trial run to see what the rules would stop before they stop anything.
          </p>
          <CodeBlock code={"export HOLDFAST_TOKEN=THE_AGENTS_TOKEN\nexport HOLDFAST_AGENT_KEY='THE_AGENTS_KEY'"} />
          <p className="text-xs text-muted">
            The key signs the agent&apos;s steps. With only a token, <code className="font-mono">holdfast connect</code>{" "}
            makes a key and proposes it. After <code className="font-mono">holdfast init --starter</code>, the Claude
            Code, Codex, MCP and Git commands on that machine find both by themselves.
          </p>
        </div>
      </Card>
      <Card title="2. Paste the lines for what it runs on" description="Replace the words in capitals.">
        <AdapterTabs adapters={adaptersFor({ url: settings.publicUrl, agent, canLogIn })} />
      </Card>
    </div>
  );
}
