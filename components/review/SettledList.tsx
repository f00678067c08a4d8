"use client";
import { FilePenLine } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { SettledRow } from "@/lib/services/review/list-settled.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { LiveList } from "../lists/LiveList.tsx";
import { useListing } from "../lists/useListing.ts";
import { ROW } from "../lists/WindowedList.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { plural } from "../ui/format.ts";
import { Time } from "../ui/Time.tsx";
import type { Draft } from "./SettleDialog.tsx";
import { causeOf, DISPOSITION_LOOKS, dispositionLabel } from "./words.ts";

function hrefOf({ index, subject, trajectory = "" }: SettledRow): string {
  return subject?.kind === "fork" ? `/trajectories/${encodeURIComponent(trajectory)}` : `/steps?settled=${index}`;
}

interface SettledLineProps {
  row: SettledRow;
  isSelected: boolean;
  onDraft: (draft: Draft) => void;
}

function SettledLine({ row, isSelected, onDraft }: SettledLineProps): ReactNode {
  const { index, disposition, count, subject, note, person, isReplaced } = row;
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
          settled by {person ?? "the operator"}, <Time value={row.time} format="minute" />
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

export function SettledList({ onDraft }: { onDraft: (draft: Draft) => void }): ReactNode {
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
