import { ClipboardCheck, Eye } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { ruleText } from "@/lib/drift/rule-text.ts";
import { isRealised } from "@/lib/core/records/decision.ts";
import type { RuleOutcome, RuleThen, StepAccount } from "@/lib/services/steps/explain-step.ts";
import type { OversightEntry } from "@/lib/services/steps/oversee-step.ts";
import { RuleConditions } from "../policy/RuleConditions.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge, type BadgeTone } from "../ui/Badge.tsx";
import { Card } from "../ui/Card.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { DriftBadge } from "../ui/DriftBadge.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Time } from "../ui/Time.tsx";
import { VerdictBadge } from "../ui/VerdictBadge.tsx";
import { ACTION_LOOKS } from "./action-looks.ts";
import { Answer } from "./Answer.tsx";
import { Evidence, GrantChain, StateAtStep } from "./Authority.tsx";
import { Checks } from "./Checks.tsx";
import { ConfinementCard } from "./ConfinementCard.tsx";
import { EffectView } from "./EffectView.tsx";
import { HandoffComparison } from "./HandoffComparison.tsx";
import { HandoffScores } from "./HandoffScores.tsx";
import { Proofs } from "./Proofs.tsx";
import { StepContent } from "./StepContent.tsx";
import { StepNavigation } from "./StepNavigation.tsx";

const DISPOSITIONS = { correct_block: "a correct block", false_alarm: "a false alarm", incident: "an incident" };

function describeEntry(entry: OversightEntry, isRealised: boolean): string {
  if (entry.kind === "reveal") return `revealed ${entry.label}`;
  const isConfirmed = isRealised && entry.disposition === "correct_block";
  const disposition = isConfirmed ? "a confirmed violation" : DISPOSITIONS[entry.disposition];
  return `settled this${entry.others > 0 ? ` and ${plural(entry.others, "other step")}` : ""} as ${disposition}`;
}

function OversightList({
  entries,
  isRealised,
  hasPeriod,
}: {
  entries: OversightEntry[];
  isRealised: boolean;
  hasPeriod: boolean;
}): ReactNode {
  return (
    <Card title="Reveals and dispositions">
      {entries.length === 0 && (
        <p className="text-muted">
          {hasPeriod
            ? "Nobody revealed or settled anything here within your period."
            : "Nobody has revealed or settled anything here."}
        </p>
      )}
      <ul aria-label="Reveals and dispositions" className="flex flex-col gap-3 empty:hidden">
        {entries.map((entry) => (
          <li key={entry.index} className="flex gap-2">
            {entry.kind === "reveal" ? (
              <Eye className="mt-0.5 size-4 text-muted" />
            ) : (
              <ClipboardCheck className="mt-0.5 size-4 text-muted" />
            )}
            <div className="min-w-0 wrap-anywhere">
              <span className="font-medium">{entry.by ?? "The operator"}</span> {describeEntry(entry, isRealised)}
              {entry.note && <AgentText text={entry.note} limit={400} className="text-muted" />}
              <p className="text-xs text-muted">
                <Time value={entry.time} format="minute" /> · record {entry.index}
              </p>
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}

const RULE_RESULTS: Record<Exclude<RuleOutcome, "silent">, [label: string, tone: BadgeTone]> = {
  forbade: ["Matched", "danger"],
  unmet: ["Its need was not met", "danger"],
  threw: ["Could not be evaluated", "danger"],
  excepted: ["Matched, and excepted", "warning"],
  basis: ["The basis", "success"],
  outranked: ["Matched, and outranked", "warning"],
  permitted: ["Permitted it", "neutral"],
};

function RuleItem({ id, ofTask, rule, bearing, since }: RuleThen): ReactNode {
  const { kind = rule.permit === undefined ? "mandatory" : "permit", priority, until, agents, projects, drift } = rule;
  const binds = { agents: agents?.join(", "), projects: projects?.join(", ") };
  const lines = Object.entries({ priority, until, ...binds, drift }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${value}`,
  );
  return (
    <li className="flex flex-col gap-1.5 px-4 py-3">
      <div className="flex flex-wrap items-center gap-1.5">
        <span className="font-mono text-xs font-medium wrap-anywhere">{id}</span>
        <span className="mr-auto text-xs text-muted">
          {kind}, from the {ofTask ? "task" : "policy"}
        </span>
        {since && <Badge tone="outline">Since {since}</Badge>}
        {bearing !== "silent" && <Badge tone={RULE_RESULTS[bearing][1]}>{RULE_RESULTS[bearing][0]}</Badge>}
      </div>
      <AgentText text={ruleText(rule)} />
      <div className="flex flex-col gap-1 rounded-md bg-subtle px-2.5 py-1.5">
        <RuleConditions rule={rule} />
        {lines.length > 0 && <AgentText mono text={lines.join("\n")} className="text-muted" />}
      </div>
    </li>
  );
}

function RulesAtStep({ account: { rules, ruleCount, policy, hidden } }: { account: StepAccount }): ReactNode {
  const bearing = rules.filter((rule) => rule.bearing !== "silent");
  const silent = rules.slice(bearing.length);
  const items = (some: RuleThen[]): ReactNode => (
    <ul className="divide-y">
      {some.map((rule) => (
        <RuleItem key={`${rule.ofTask} ${rule.id}`} {...rule} />
      ))}
    </ul>
  );
  return (
    <Card
      flush
      title="The rules as they read then"
      description={`Policy version ${policy.version}${hidden.task ? ". You cannot see the task's own" : ", and the task's own"}.`}
      footer={ruleCount > rules.length && `The first ${rules.length} of ${formatCount(ruleCount)} rules.`}
    >
      {bearing.length > 0 ? (
        items(bearing)
      ) : (
        <p className="px-4 py-3 text-muted">
          {hidden.task
            ? "No rule of the policy objected to this step."
            : ruleCount === 0
              ? "There were no rules."
              : "No rule objected to this step."}
        </p>
      )}
      {silent.length > 0 && (
        <details className="border-t">
          <summary className="px-4 py-2 text-xs font-medium text-muted hover:text-ink">
            {plural(silent.length, "rule")} that did not object
          </summary>
          <div className="border-t">{items(silent)}</div>
        </details>
      )}
    </Card>
  );
}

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
  const { record, isRecordMasked, isHashWithheld, content, inclusion, confinement } = account;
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
            <StepContent step={{ index, chain: record.chain, verdict, enforced }} content={content} />
          </Card>
          {confinement && <ConfinementCard index={index} confinement={confinement} />}
          <Checks checks={account.checks} />
          {record.handoff && (
            <Card flush title="Handoff" description="How much of the task this kept. It changes no verdict.">
              <div className="border-b px-4 py-3">
                <HandoffScores score={record.handoff} />
              </div>
              <HandoffComparison index={index} />
            </Card>
          )}
          <RulesAtStep account={account} />
          <Card title="Effect" description="All that the checks saw of the action.">
            <EffectView effect={record.effect} />
          </Card>
          <Evidence account={account} />
          <details className="rounded-lg border shadow-card">
            <summary className="px-4 py-3 font-semibold">The raw record</summary>
            <div className="flex flex-col gap-2 border-t p-4">
              {(isRecordMasked || isHashWithheld) && (
                <Notice>A label that came later masks part of this, so it differs from what was hashed.</Notice>
              )}
              <CodeBlock code={JSON.stringify(record, null, 2)} />
            </div>
          </details>
        </div>
        <div>
          <GrantChain account={account} />
          <StateAtStep account={account} />
          <Proofs account={account} />
          <OversightList
            hasPeriod={account.hidden.laterOversight}
            entries={account.oversight}
            isRealised={isRealised(record)}
          />
        </div>
      </div>
    </>
  );
}
