"use client";
import { CircleCheck, FilePenLine } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import type { SettledRow } from "@/lib/services/review/list-settled.ts";
import type { Queue } from "@/lib/services/review/read-queue.ts";
import type { Settled } from "@/lib/services/review/settle.ts";
import { useApi } from "../hooks/useApi.ts";
import { useKeys } from "../hooks/useKeys.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { BehindNotice } from "../lists/BehindNotice.tsx";
import { KeyHints } from "../lists/KeyHints.tsx";
import { LiveList } from "../lists/LiveList.tsx";
import { useListing } from "../lists/useListing.ts";
import { ROW } from "../lists/WindowedList.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { Time } from "../ui/Time.tsx";
import { OpenQueue } from "./OpenQueue.tsx";
import { type Draft, SettleDialog } from "./SettleDialog.tsx";
import { causeOf, DISPOSITION_LOOKS, dispositionLabel } from "./words.ts";

function SettledNotice({ disposition, count, newest, noun, kind }: Settled & Pick<Draft, "noun" | "kind">): ReactNode {
  const router = useRouter();
  const amending = disposition === "false_alarm" && noun === "step" ? `/motions/new?step=${newest}` : undefined;
  useKeys({ a: () => amending && router.push(amending) });
  const action = amending && (
    <LinkButton size="sm" icon={FilePenLine} href={amending} aria-keyshortcuts="a">
      Draft an amendment
    </LinkButton>
  );
  return (
    <Notice tone="success" action={action} className="min-h-12">
      Recorded: {plural(count, noun)} settled as {dispositionLabel(disposition, kind).toLowerCase()}.
    </Notice>
  );
}

/** Says what the list leaves out. */
function QueueFooter({ queue: { groups, open, recovered } }: { queue: Queue }): ReactNode {
  const listed = groups.reduce((sum, group) => sum + group.open, 0);
  const unlisted = Object.values(open).reduce((sum, count) => sum + count, 0) - listed;
  const hints = { "j k": "groups", "n p": "steps", x: "pick", Enter: "open", m: "motion", "c f i": "settle" };
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2 text-xs text-muted">
      <p>
        {recovered > 0 && (
          <>
            Hidden:{" "}
            <Link href="/steps?review=recovered" className="link">
              {plural(recovered, "stale-state block")}
            </Link>{" "}
            that recovered.{" "}
          </>
        )}
        {unlisted > 0 && `${plural(unlisted, "more step")} in smaller groups will appear as these are settled.`}
      </p>
      {groups.length > 0 && <KeyHints hints={hints} />}
    </div>
  );
}

function hrefOf({ index, subject, trajectory = "" }: SettledRow): string {
  return subject?.kind === "fork" ? `/trajectories/${encodeURIComponent(trajectory)}` : `/steps?settled=${index}`;
}

interface SettledLineProps {
  row: SettledRow;
  isSelected: boolean;
  onDraft: (draft: Draft) => void;
}

function SettledLine({ row, isSelected, onDraft }: SettledLineProps): ReactNode {
  const { index, disposition, count, subject, note, by, isReplaced } = row;
  const { can } = useViewer();
  const noun = subject?.kind === "fork" ? "fork" : "step";
  const about = subject ? [causeOf(subject), subject.agent, subject.target].filter(Boolean).join(" · ") : "Admitted";
  return (
    <div aria-current={isSelected} className={`${ROW} flex flex-wrap items-center gap-x-4 gap-y-1.5 px-4 py-2`}>
      <span className="flex w-32 shrink-0">
        <Badge tone={isReplaced ? "outline" : DISPOSITION_LOOKS[disposition].tone}>
          {dispositionLabel(disposition, subject?.kind)}
        </Badge>
      </span>
      <div className="min-w-0 flex-1 basis-64">
        <AgentText inline text={about} className="font-medium" />
        {note && <AgentText text={note} limit={300} />}
        <div className="text-xs text-muted">
          <Link href={hrefOf(row)} prefetch={false} className="link">
            {plural(count, noun)}
          </Link>{" "}
          settled by {by ?? "the operator"}, <Time value={row.time} format="minute" />
          {isReplaced && " · changed since"}
        </div>
      </div>
      {can.propose && disposition === "false_alarm" && noun === "step" && !isReplaced && (
        <LinkButton size="sm" icon={FilePenLine} href={`/motions/new?step=${row.newest}`}>
          Draft an amendment
        </LinkButton>
      )}
      {can.review && !isReplaced && (
        <Button
          size="sm"
          variant="ghost"
          onClick={() => onDraft({ of: { disposition: index }, disposition, count, noun, kind: subject?.kind, about })}
        >
          Change
        </Button>
      )}
    </div>
  );
}

function SettledList({ onDraft }: { onDraft: (draft: Draft) => void }): ReactNode {
  const listing = useListing("/api/dashboard/review/dispositions");
  const empty = (
    <EmptyState title="Nothing is settled yet">Each disposition goes on the ledger, and is listed here.</EmptyState>
  );
  return (
    <LiveList listing={listing} noun={{ one: "disposition", many: "dispositions" }} hrefOf={hrefOf} empty={empty}>
      {(row, isSelected) => <SettledLine row={row} isSelected={isSelected} onDraft={onDraft} />}
    </LiveList>
  );
}

function descriptionOf(queue: Queue | undefined): string {
  if (!queue?.groups.length) return "What got through, what was held and what was blocked.";
  const listed = queue.groups.reduce((sum, { open }) => sum + open, 0);
  return `${plural(listed, "finding")} in ${plural(queue.groups.length, "group")}, by rule, agent and target. One disposition settles a group.`;
}

export function ReviewScreen(): ReactNode {
  const [tab, setTab] = useQueryState("tab", { defaultValue: "open" });
  const query = useApi("/api/dashboard/review", { live: true });
  const [draft, setDraft] = useState<Draft>();
  const [settled, setSettled] = useState<Settled & Pick<Draft, "noun" | "kind">>();
  const tabs = [
    { id: "open", label: "Open", count: query.data?.groups.length },
    { id: "settled", label: "Settled" },
  ];
  return (
    <>
      <PageHeader title="Review" description={descriptionOf(query.data)} />
      <Tabs label="Review" tabs={tabs} value={tab} onChange={setTab} />
      {settled && <SettledNotice {...settled} />}
      {tab === "settled" ? (
        <SettledList onDraft={setDraft} />
      ) : (
        <QueryState query={query}>
          {(queue) => (
            <>
              <BehindNotice progress={queue.progress} />
              {queue.groups.length > 0 ? (
                <OpenQueue queue={queue} onDraft={setDraft} />
              ) : (
                <Card>
                  <EmptyState icon={CircleCheck} title="Nothing to review">
                    Realised violations, escalations and blocks appear here as they happen.
                  </EmptyState>
                </Card>
              )}
              <QueueFooter queue={queue} />
            </>
          )}
        </QueryState>
      )}
      <SettleDialog
        draft={draft}
        onClose={() => setDraft(undefined)}
        onSettled={(result, { noun, kind }) => setSettled({ ...result, noun, kind })}
      />
    </>
  );
}
