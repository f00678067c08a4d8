import type { Metadata } from "next";
import type { ReactNode } from "react";
import { NewMotion, type Prefill } from "@/components/motions/NewMotion.tsx";
import { own } from "@/lib/core/records/json.ts";
import { foundedRuntime, requireViewer } from "@/lib/server/auth/current.ts";
import { draftFromStep } from "@/lib/services/motions/draft-from-step.ts";
import { draftStarterUpgrade } from "@/lib/services/policy/draft-starter-upgrade.ts";

export const metadata: Metadata = { title: "New motion" };

type Query = Record<string, string | string[] | undefined>;

export default async function Page({ searchParams }: { searchParams: Promise<Query> }): Promise<ReactNode> {
  await requireViewer("propose");
  const { ledger } = foundedRuntime();
  const given = Object.entries(await searchParams).map(([name, value]) => [name, [value].flat()[0] || undefined]);
  const asked: Prefill = Object.fromEntries(given);
  const { policy, version, revocations } = (await ledger.currentHead()).governance;
  // Drafted here, because its patch is too long for a link.
  const upgrade = asked.starter ? draftStarterUpgrade(policy) : undefined;
  const prefill = upgrade
    ? { title: upgrade.title, reason: upgrade.reason, patch: JSON.stringify(upgrade.patch) }
    : asked;
  const falseAlarm = prefill.step ? await draftFromStep(ledger, Number(prefill.step)) : undefined;
  const revoked = [...revocations.agents].filter((agent) => own(policy.agents, agent));
  return (
    <NewMotion
      key={JSON.stringify(prefill)}
      base={{ policy, version }}
      revoked={revoked}
      prefill={prefill}
      falseAlarm={falseAlarm}
    />
  );
}
