import { ChevronRight } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { listed } from "@/lib/authoring/meaning/change.ts";
import type { RequestRow } from "@/lib/services/requests/describe-rows.ts";
import { ACTION_LOOKS } from "../step/action-looks.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { ROW_LINK } from "../ui/Table.tsx";
import { Time } from "../ui/Time.tsx";
import { RequestStatus } from "./RequestStatus.tsx";

function Row({ row, isOfOneAgent }: { row: RequestRow; isOfOneAgent?: boolean }): ReactNode {
  const { id, type, summary, agent, owner, project, time, status, lapsed, progress, answeredBy, reach } = row;
  const { icon: Icon, label } = ACTION_LOOKS[type];
  const facts = [!isOfOneAgent && (owner ? `${agent} (${owner})` : agent), project].filter(Boolean).join(" · ");
  return (
    <li className="relative flex items-start gap-3 px-4 py-3 hover:bg-subtle">
      <Icon role="img" aria-label={label} className="mt-0.5 size-4 shrink-0 text-muted" />
      <div className="flex min-w-0 flex-1 gap-x-4 gap-y-1 max-sm:flex-col sm:items-center">
        <div className="min-w-0 flex-1">
          <Link href={`/requests/${id}`} prefetch={false} className={ROW_LINK}>
            <AgentText
              text={summary}
              inline
              mono
              className="max-sm:line-clamp-3! max-sm:wrap-anywhere max-sm:whitespace-normal!"
            />
          </Link>
          <AgentText
            text={facts}
            inline
            className="text-xs text-muted max-sm:wrap-anywhere max-sm:whitespace-normal!"
          />
        </div>
        <div className="flex flex-wrap items-center gap-x-2 text-xs text-muted tabular-nums">
          {progress && progress.needed > 1 && <span>{`${progress.approvals} of ${progress.needed} approved ·`}</span>}
          {status !== "open" && <RequestStatus status={status} lapsed={lapsed} />}
          {answeredBy.length > 0 && (
            <bdi>
              {reach && `for the ${reach} `}by {listed(answeredBy)} ·
            </bdi>
          )}
          <Time value={time} format="relative" />
        </div>
      </div>
      <ChevronRight className="size-4 shrink-0 self-center text-faint" />
    </li>
  );
}

export function RequestRows({ rows, isOfOneAgent }: { rows: RequestRow[]; isOfOneAgent?: boolean }): ReactNode {
  return (
    <ul className="divide-y">
      {rows.map((row) => (
        <Row key={row.id} row={row} isOfOneAgent={isOfOneAgent} />
      ))}
    </ul>
  );
}
