import type { Metadata } from "next";
import type { ReactNode } from "react";
import { NewMotion, type Prefill } from "@/components/motions/NewMotion.tsx";
import { listedAgent, listedAgents } from "@/lib/core/checks/listed.ts";
import { seesAgent } from "@/lib/ledger/sight/sight.ts";
import { requireViewer } from "@/lib/server/auth/current.ts";
import { draftFromStep } from "@/lib/services/motions/draft-from-step.ts";
import { draftStarterUpgrade } from "@/lib/services/policy/draft-starter-upgrade.ts";
import { policyInSight } from "@/lib/services/policy/policy-in-sight.ts";

export const metadata: Metadata = { title: "New motion" };

type Query = Record<string, string | string[] | undefined>;

export default async function Page({ searchParams }: { searchParams: Promise<Query> }): Promise<ReactNode> {
  const { viewer, ledger } = await requireViewer({ permission: "propose", sight: "filtered" });
  const given = Object.entries(await searchParams).map(([name, value]) => [name, [value].flat()[0] || undefined]);
  const asked: Prefill = Object.fromEntries(given);
  const { governance } = await ledger.currentHead();
  const { version, revocations, enrolled } = governance;
  const policy = policyInSight(ledger, governance.policy);
  const isSeen = (agent: string): boolean => seesAgent(ledger.sight, agent);
  // Drafted here, because its patch is too long for a link.
  const upgrade = asked.starter ? draftStarterUpgrade(policy) : undefined;
  const prefill = upgrade
    ? { title: upgrade.title, reason: upgrade.reason, patch: JSON.stringify(upgrade.patch) }
    : asked;
  const falseAlarm = prefill.step ? await draftFromStep(ledger, Number(prefill.step)) : undefined;
  const revoked = [...revocations.agents]
    .filter(isSeen)
    .filter((agent) => listedAgent(governance, agent) ?? enrolled.has(agent));
  // An id that is listed again is somebody new.
  const owner = `${governance.ledger} ${viewer.id} ${ledger.listedSince(viewer.id)}`;
  const parts = (["patch", "step", "starter"] as const).flatMap((name) => (asked[name] ? [[name, asked[name]]] : []));
  return (
    <NewMotion
      key={JSON.stringify(prefill)}
      base={{ policy, version }}
      agents={[...listedAgents(governance).keys()].filter(isSeen)}
      revoked={revoked}
      prefill={prefill}
      falseAlarm={falseAlarm}
      keeping={{ owner, query: new URLSearchParams(parts).toString() }}
    />
  );
}
