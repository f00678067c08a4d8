"use client";
import { Repeat, Undo2 } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { listed } from "@/lib/authoring/meaning/change.ts";
import type { ApprovalRow } from "@/lib/services/approvals/describe-approval.ts";
import type { RequestView } from "@/lib/services/requests/view-request.ts";
import { useApi, useApiMutation } from "../hooks/useApi.ts";
import { StepRow } from "../motions/StepRow.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Paging } from "../ui/Paging.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { ROW_LINK } from "../ui/Table.tsx";
import { Time } from "../ui/Time.tsx";
import { Coverage } from "./Coverage.tsx";

const MOST_USES = 10;

function TakeBack({ approval: { id, coverage, mayRetract } }: { approval: ApprovalRow }): ReactNode {
  const [open, setOpen] = useState(false);
  const takeBack = useApiMutation("/api/dashboard/requests/[id]/take-back", {
    params: { id },
    onSuccess: () => setOpen(false),
  });
  if (!mayRetract) return null;
  const footer = (
    <>
      <Button onClick={() => setOpen(false)}>Keep it</Button>
      <Button variant="danger" busy={takeBack.isPending} onClick={() => takeBack.mutate()}>
        Take it back
      </Button>
    </>
  );
  return (
    <>
      <Button size="sm" icon={Undo2} aria-label={`Take back ${id}`} className="relative" onClick={() => setOpen(true)}>
        Take back
      </Button>
      <Dialog
        open={open}
        onClose={() => setOpen(false)}
        title="Take back this standing approval?"
        description="From now on the agent has to ask again. What it has already done stays done."
        footer={footer}
        error={takeBack.error}
      >
        <AgentText text={coverage[0] ?? ""} />
      </Dialog>
    </>
  );
}

function Uses({ approval: { givenBy, uses, lastUsed } }: { approval: ApprovalRow }): ReactNode {
  return (
    <>
      Given by <bdi>{listed(givenBy.map(({ name }) => name))}</bdi> ·{" "}
      {lastUsed ? (
        <>
          used {plural(uses, "time")}, last <Time value={lastUsed} format="relative" />
        </>
      ) : (
        "no further action has used it yet"
      )}
    </>
  );
}

function Row({ approval }: { approval: ApprovalRow }): ReactNode {
  const { id, agent, terms, trajectory } = approval;
  return (
    <li className="relative flex items-start gap-3 px-4 py-3 hover:bg-subtle">
      <Repeat className="mt-0.5 size-4 shrink-0 text-muted" />
      <div className="flex min-w-0 flex-1 items-start gap-x-4 gap-y-2 max-sm:flex-col sm:items-center">
        <div className="max-w-full min-w-0 flex-1 text-xs text-muted">
          <Link href={`/requests/${id}`} prefetch={false} className={`${ROW_LINK} text-ink`}>
            <AgentText text={terms.similar} inline mono className="wrap-anywhere whitespace-normal!" />
          </Link>
          <AgentText text={`${agent} in ${terms.reach === "project" ? terms.project : `trajectory ${trajectory}`}`} />
          <p className="wrap-anywhere">
            <Uses approval={approval} /> · until <Time value={terms.until} format="minute" />
          </p>
        </div>
        <TakeBack approval={approval} />
      </div>
    </li>
  );
}

/** Those in force: all of them, or one listed agent's. */
export function StandingApprovals({ agent }: { agent?: string }): ReactNode {
  const [before, setBefore] = useState<number>();
  const query = useApi("/api/dashboard/requests/standing", {
    query: { agent, before },
    live: 15_000,
    keepPrevious: true,
  });
  const { total, older } = query.data ?? {};
  const paging = <Paging isFirstPage={before === undefined} older={older} onPage={setBefore} />;
  return (
    <QueryState query={query} loading={null}>
      {({ approvals }) => (
        <Card
          flush
          title={total ? `Standing approvals (${formatCount(total)})` : "Standing approvals"}
          description="Kinds of action that a person has approved ahead, so that nobody is asked again."
          actions={paging}
        >
          {approvals.length === 0 && <p className="px-4 py-6 text-center text-muted">None is in force.</p>}
          <ul className="divide-y">
            {approvals.map((approval) => (
              <Row key={approval.id} approval={approval} />
            ))}
          </ul>
        </Card>
      )}
    </QueryState>
  );
}

/** The one that a request gave, on its page. */
export function GivenApproval({ approval }: { approval: NonNullable<RequestView["approval"]> }): ReactNode {
  const { ended, coverage, latestUses } = approval;
  const actions = ended ? <Badge>Ended</Badge> : <TakeBack approval={approval} />;
  return (
    <Card flush title="Standing approval" description={<Uses approval={approval} />} actions={actions}>
      <div className="flex flex-col gap-2 p-4">
        {ended && (
          <p className="font-medium">
            It no longer holds: {ended.why}
            {ended.by && <bdi> by {ended.by.name}</bdi>}.{" "}
            <span className="font-normal text-muted">Its terms were:</span>
          </p>
        )}
        <Coverage sentences={coverage} />
      </div>
      {latestUses.length > 0 && (
        <>
          <h3 className="border-y bg-subtle px-4 py-2 font-medium">Its latest uses</h3>
          <ul className="divide-y">
            {latestUses.slice(0, MOST_USES).map((step) => (
              <StepRow key={step.index} step={step} />
            ))}
          </ul>
        </>
      )}
    </Card>
  );
}
