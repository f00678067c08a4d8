"use client";
import { History } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { StepRecord } from "@/lib/core/records/record.ts";
import { useApi } from "../hooks/useApi.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { VerdictBadge, VerdictIcon } from "../ui/VerdictBadge.tsx";

/** The one sentence, and under it what today's policy would say. */
export function Answer({ step, reason }: { step: Pick<StepRecord, "index" | "verdict">; reason: string }): ReactNode {
  const [isAsked, setAsked] = useState(false);
  const today = useApi("/api/dashboard/steps/[index]/today", { params: { index: step.index }, enabled: isAsked });
  return (
    <section aria-label="The answer" className="rounded-lg border shadow-card">
      <div className="flex flex-wrap items-start gap-3 p-4">
        <VerdictIcon verdict={step.verdict} className="mt-1.5 size-5" />
        <AgentText text={reason} className="flex-1 basis-56 py-1 text-[1rem]/6 font-medium" />
        <Button icon={History} busy={today.isFetching} onClick={() => (isAsked ? today.refetch() : setAsked(true))}>
          What would today&apos;s policy say?
        </Button>
      </div>
      <div
        role="status"
        className="flex flex-col gap-1.5 rounded-b-lg border-t bg-subtle px-4 py-3 empty:hidden sm:pl-12"
      >
        {today.error && <Notice tone="danger">{today.error.message}</Notice>}
        {today.data && (
          <>
            <p className="flex flex-wrap items-center gap-2 font-medium">
              {today.data.verdict === undefined
                ? "It cannot be judged"
                : today.data.verdict === step.verdict
                  ? "The same verdict"
                  : "Another verdict"}{" "}
              under version {today.data.version}
              {today.data.verdict && <VerdictBadge verdict={today.data.verdict} />}
            </p>
            <AgentText text={today.data.reason} />
            <p className="text-xs text-muted" hidden={!today.data.verdict}>
              Judged with the grants, evidence and clock of that moment. Freshness is left out, and nothing is recorded.
              {today.data.upgradedTo !== undefined &&
                ` Since this step the ledger was upgraded to semantics ${today.data.upgradedTo}, which can read the same rules differently.`}
            </p>
          </>
        )}
      </div>
    </section>
  );
}
