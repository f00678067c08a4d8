"use client";
import { GitPullRequest, Wrench } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { WHO_MAY } from "@/lib/server/auth/viewer.ts";
import type { RepairList, RepairView } from "@/lib/services/learning/list-repairs.ts";
import { withQuery } from "../hooks/api.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { DiffView } from "../motions/DiffView.tsx";
import { ImpactView, isUnfinished } from "../motions/ImpactView.tsx";
import { DirectionBadge, MeaningList } from "../motions/Meaning.tsx";
import { StepRow } from "../motions/StepRow.tsx";
import { fitTitle } from "../motions/titles.ts";
import { useProposeMotion } from "../motions/useProposeMotion.ts";
import { ActionError } from "../ui/ActionError.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Section } from "../ui/Section.tsx";

interface RepairProps {
  repair: RepairView;
  /** Of the policy that the patch was made from. */
  version: number;
}

const EVIDENCE = {
  lost_boundary: "The newest handoffs that lost it.",
  false_alarms: "The newest steps that were settled as false alarms.",
  granted_exceptions: "The newest steps that were granted an exception.",
  wide_role: "Examples of what the role does use.",
  idle_rule: "The newest steps that it let pass.",
};

function Propose({ repair, version }: RepairProps): ReactNode {
  const { motion, patch, evidence, caution } = repair;
  const { can } = useViewer();
  const propose = useProposeMotion();
  if (motion)
    return (
      <LinkButton href={`/motions/${motion}`} className="self-start" icon={GitPullRequest}>
        Open motion {motion}
      </LinkButton>
    );
  if (!can.propose) return <p className="text-xs text-muted">{WHO_MAY.propose}</p>;
  const words = { title: fitTitle(repair.title), reason: `${repair.reason}\n\n${caution}` };
  const cites = evidence.map(({ trajectory, id }) => ({ trajectory, step: id }));
  return (
    <>
      <div className="flex flex-wrap gap-2">
        <Button
          variant="primary"
          icon={GitPullRequest}
          busy={propose.isPending}
          onClick={() => propose.mutate({ request: { kind: "amendment", ...words, patch, cites }, version })}
        >
          Propose this amendment
        </Button>
        <LinkButton href={withQuery("/motions/new", { patch: JSON.stringify(patch), ...words })}>
          Edit it first
        </LinkButton>
      </div>
      <ActionError error={propose.error} />
    </>
  );
}

function RepairDetail({ repair, version }: RepairProps): ReactNode {
  const { id, kind, title, reason, caution, quote, meaning, diff, evidence } = repair;
  const impact = useApi("/api/dashboard/learning/repairs/[id]/impact", {
    params: { id },
    cacheKey: version,
    live: 200,
    liveWhile: isUnfinished,
  });
  return (
    <div className="flex min-w-0 flex-col gap-4">
      <Card level={3} title={title} actions={<DirectionBadge direction={meaning.direction} />}>
        <div className="flex flex-col gap-3">
          <AgentText text={reason} />
          {quote && (
            <blockquote className="border-l-2 border-line-strong pl-3">
              <AgentText text={quote.text} limit={2000} />
            </blockquote>
          )}
          {quote?.isInPatch && (
            <Notice tone="warning" title="These are a task's words.">
              Proposing puts them on the ledger for ever, and no erasure takes them out. Edit the amendment first if
              they are private.
            </Notice>
          )}
          <div className="rounded-lg border bg-subtle p-3">
            <MeaningList meaning={meaning} />
          </div>
          <p className="text-muted">{caution}</p>
          <Propose repair={repair} version={version} />
        </div>
      </Card>
      <DiffView hunks={diff} />
      <div className="grid items-start gap-4 2xl:grid-cols-2">
        <Card flush level={3} title="Evidence" description={EVIDENCE[kind]}>
          <ul className="divide-y">
            {evidence.map((step) => (
              <StepRow key={step.index} step={step} />
            ))}
          </ul>
        </Card>
        <ImpactView impact={impact.data} error={impact.error} />
      </div>
    </div>
  );
}

const KINDS = {
  lost_boundary: "Lost boundary",
  false_alarms: "False alarms",
  granted_exceptions: "Always granted",
  wide_role: "Wide role",
  idle_rule: "Never fires",
};

function Suggestions({ repairs, version, behind }: RepairList): ReactNode {
  const [wanted, select] = useQueryState("repair", TEXT);
  const selected = repairs.find(({ id }) => id === wanted) ?? repairs[0];
  if (behind > 0)
    return (
      <Notice title="Still reading the ledger.">
        Suggestions wait for the newest {plural(behind, "record")}. Come back in a moment.
      </Notice>
    );
  if (!selected) {
    return (
      <Card>
        <EmptyState icon={Wrench} title="Nothing to suggest">
          Holdfast looks for roles far wider than their use, exceptions that are always granted, repeated false alarms,
          rules that never fire and boundaries that keep getting lost. It speaks once the evidence is there.
        </EmptyState>
      </Card>
    );
  }
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[17rem_minmax(0,1fr)]">
      <Card flush className="lg:sticky lg:top-4">
        <ul aria-label="Suggested repairs" className="divide-y">
          {repairs.map(({ id, kind, title, motion }) => (
            <li key={id}>
              <button
                type="button"
                aria-current={id === selected.id || undefined}
                onClick={() => select(id)}
                className="block w-full px-4 py-2.5 text-left -outline-offset-2 hover:bg-subtle aria-[current]:bg-accent-soft"
              >
                <span className="block text-xs text-muted">
                  {KINDS[kind]}
                  {motion && ` · proposed as ${motion}`}
                </span>
                <span className="font-medium wrap-anywhere">{title}</span>
              </button>
            </li>
          ))}
        </ul>
      </Card>
      <RepairDetail key={selected.id} repair={selected} version={version} />
    </div>
  );
}

export function Repairs(): ReactNode {
  // Not polled: finding repairs reads thousands of steps, and they change over days.
  const query = useApi("/api/dashboard/learning/repairs");
  const limited = useViewer().limits ? " Those that weigh a step which you cannot see are left out." : "";
  const read = query.data?.stepsRead
    ? `Drawn from ${plural(query.data.stepsRead, "step")}, and from votes and reviews. `
    : "";
  return (
    <Section
      id="repairs"
      title="Suggested repairs"
      description={`${read}Nothing changes by itself: each becomes an ordinary motion.${limited}`}
    >
      <QueryState query={query}>{(list) => <Suggestions {...list} />}</QueryState>
    </Section>
  );
}
