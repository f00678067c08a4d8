import Link from "next/link";
import type { ReactNode } from "react";
import { isRealised } from "@/lib/core/records/decision.ts";
import type { StepAccount } from "@/lib/services/steps/explain-step.ts";
import { Card } from "../ui/Card.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { DriftBadge } from "../ui/DriftBadge.tsx";
import { formatCount } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Time } from "../ui/Time.tsx";
import { VerdictBadge } from "../ui/VerdictBadge.tsx";
import { ACTION_LOOKS } from "./action-looks.ts";
import { Answer } from "./Answer.tsx";
import { Evidence, GrantChain, StateThen } from "./Authority.tsx";
import { Checks } from "./Checks.tsx";
import { EffectView } from "./EffectView.tsx";
import { HandoffComparison } from "./HandoffComparison.tsx";
import { HandoffScores } from "./HandoffScores.tsx";
import { OversightList } from "./OversightList.tsx";
import { Proofs } from "./Proofs.tsx";
import { RulesThen } from "./RulesThen.tsx";
import { StepContent } from "./StepContent.tsx";
import { StepNavigation } from "./StepNavigation.tsx";

function Header({ account: { record, place } }: { account: StepAccount }): ReactNode {
  const { index, id, chain, agent, effect, verdict, enforced, drift, time } = record;
  const trajectoryHref = `/trajectories/${encodeURIComponent(chain)}?${new URLSearchParams({ step: id })}`;
  return (
    <PageHeader
      breadcrumbs={[
        { label: "Trajectories", href: "/trajectories" },
        { label: chain, href: trajectoryHref },
      ]}
      title={`${ACTION_LOOKS[effect.type].label} by ${agent}`}
      badge={
        <span className="flex flex-wrap gap-1.5">
          <VerdictBadge verdict={verdict} enforced={enforced} />
          {drift?.map((mode) => (
            <DriftBadge key={mode} mode={mode} />
          ))}
        </span>
      }
      description={
        <div className="flex flex-wrap items-baseline gap-x-4 wrap-anywhere">
          <span>
            Step {formatCount(place.position + 1)} of {formatCount(place.steps)}
          </span>
          <span className="font-mono text-xs">{id}</span>
          <span>Record {index}</span>
          <Time value={time} />
          {!enforced && <span>Observed, not enforced</span>}
          <Link href={`/steps?${new URLSearchParams({ agent })}`} className="link">
            This agent&apos;s steps
          </Link>
        </div>
      }
      actions={
        <StepNavigation index={index} previous={place.previous} next={place.next} trajectoryHref={trajectoryHref} />
      }
    />
  );
}

export function StepView({ account }: { account: StepAccount }): ReactNode {
  const { record, isRecordMasked, content, inclusion } = account;
  const { index, verdict, enforced } = record;
  return (
    <>
      <Header account={account} />
      {!inclusion.isValid && (
        <Notice tone="danger" title="This record cannot be proved to be the one that the gate wrote.">
          It, or a hash that its proof needs, was altered in the database. Do not rely on what follows.
        </Notice>
      )}
      <Answer step={{ index, verdict }} reason={account.reason} />
      <div className="grid grid-cols-1 items-start gap-4 *:flex *:min-w-0 *:flex-col *:gap-4 xl:grid-cols-[minmax(0,1fr)_clamp(23rem,33%,32rem)]">
        <div>
          <Card title="Action" description="What the agent sent. Labelled values are masked.">
            <StepContent step={{ index, verdict, enforced }} content={content} />
          </Card>
          <Checks checks={account.checks} />
          {record.handoff && (
            <Card flush title="Handoff" description="How much of the task this kept. It changes no verdict.">
              <div className="border-b px-4 py-3">
                <HandoffScores score={record.handoff} />
              </div>
              <HandoffComparison index={index} />
            </Card>
          )}
          <RulesThen account={account} />
          <Card title="Effect" description="All that the checks saw of the action.">
            <EffectView effect={record.effect} />
          </Card>
          <Evidence account={account} />
          <details className="rounded-lg border shadow-card">
            <summary className="px-4 py-3 font-semibold">The raw record</summary>
            <div className="flex flex-col gap-2 border-t p-4">
              {isRecordMasked && (
                <Notice>A label that came later masks part of this, so it differs from what was hashed.</Notice>
              )}
              <CodeBlock code={JSON.stringify(record, null, 2)} />
            </div>
          </details>
        </div>
        <div>
          <GrantChain account={account} />
          <StateThen account={account} />
          <Proofs account={account} />
          <OversightList entries={account.oversight} isRealised={isRealised(record)} />
        </div>
      </div>
    </>
  );
}
