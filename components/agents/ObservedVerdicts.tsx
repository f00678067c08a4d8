"use client";
import { ShieldCheck } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { AgentDetail } from "@/lib/services/agents/read-agent.ts";
import { enforce } from "../authority/changes.ts";
import { trajectoryHref } from "../authority/links.ts";
import { ProposeButton } from "../authority/ProposeButton.tsx";
import { withQuery } from "../hooks/api.ts";
import { ProposeDialog } from "../motions/ProposeDialog.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { Card } from "../ui/Card.tsx";
import { formatCount, formatPercent, plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { Time } from "../ui/Time.tsx";
import { VerdictBadge } from "../ui/VerdictBadge.tsx";

function Enforce({ agent: { id, version, trial } }: { agent: AgentDetail }): ReactNode {
  const dialog = (close: () => void): ReactNode => (
    <ProposeDialog open onClose={close} title={`Enforce the rules on ${id}`} motion={enforce(id)} version={version}>
      {trial.bypassesGate && (
        <Notice tone="warning" title="This agent reports its steps afterwards.">
          Enforcing takes hold only once it asks the gate before it acts.
        </Notice>
      )}
    </ProposeDialog>
  );
  return (
    <ProposeButton variant="primary" icon={ShieldCheck} dialog={dialog}>
      Propose enforcing
    </ProposeButton>
  );
}

/** The verdicts that the gate gave while it only observed this agent. */
export function ObservedVerdicts({ agent }: { agent: AgentDetail }): ReactNode {
  const { verdicts, causes, stepsRead } = agent.trial;
  const stopped = verdicts.block + verdicts.escalate + verdicts.redact;
  const observed = stopped + verdicts.admit;
  const isTrial = agent.listing?.mode === "observe";
  if (!isTrial && observed === 0) return null;
  const shown = causes.reduce((sum, { count }) => sum + count, 0);
  const filter = { [agent.listing ? "caller" : "agent"]: agent.id, outcome: "realised" };
  return (
    <Card
      flush
      title="What enforcing would have stopped"
      description="By the rules as they stood at each step, with those of its unlisted delegates."
      actions={isTrial && <Enforce agent={agent} />}
      footer={shown < stopped && `These are the commonest causes among the newest ${plural(stepsRead, "such step")}.`}
    >
      <p className="px-4 py-3">
        {observed === 0 && "Nothing has been observed yet."}
        {observed > 0 && stopped === 0 && `Nothing: all ${plural(observed, "observed step")} would have been admitted.`}
        {stopped > 0 && (
          <>
            <Link href={withQuery("/steps", filter)} className="link">
              {formatCount(stopped)} of {plural(observed, "observed step")}
            </Link>{" "}
            ({formatPercent(stopped / observed)}): {formatCount(verdicts.block)} blocked,{" "}
            {formatCount(verdicts.escalate)} sent to a person and {formatCount(verdicts.redact)} redacted.
          </>
        )}
      </p>
      <ul>
        {causes.map(({ count, reason, latest }) => (
          <li key={latest.index} className="flex flex-wrap items-baseline gap-x-4 gap-y-1 border-t px-4 py-2.5">
            <span className="w-32">
              <VerdictBadge verdict={latest.verdict} enforced={false} />
            </span>
            <AgentText text={reason} className="min-w-0 flex-1 basis-72" />
            <span className="font-medium tabular-nums">{plural(count, "time")}</span>
            <Link
              href={trajectoryHref(latest.trajectory, latest.id)}
              prefetch={false}
              className="link text-xs sm:w-32 sm:text-right"
            >
              Latest <Time value={latest.time} format="relative" />
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}
