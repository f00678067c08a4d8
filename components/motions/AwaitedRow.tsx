import type { ReactNode } from "react";
import type { Awaited } from "@/lib/services/people/list-awaited.ts";
import { Badge } from "../ui/Badge.tsx";
import { LinkButton } from "../ui/Button.tsx";
import { plural } from "../ui/format.ts";

interface AwaitedRowProps {
  title: string;
  detail: ReactNode;
  /** Absent while there is no open motion. */
  votes?: Pick<Awaited, "motion" | "approvals" | "needed">;
  /** Badges and buttons, at its end. */
  children?: ReactNode;
}

/** An item of a list of agents or people who are not in the policy yet. */
export function AwaitedRow({ title, detail, votes, children }: AwaitedRowProps): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-4 py-2">
      <div className="min-w-0 flex-1 basis-56 wrap-anywhere">
        <bdi className="font-medium">{title}</bdi>
        <div className="text-xs text-muted">{detail}</div>
      </div>
      {votes && (
        <>
          <Badge tone="accent">
            {votes.approvals} of {plural(votes.needed, "approval")}
          </Badge>
          <LinkButton size="sm" href={`/motions/${votes.motion}`}>
            Motion {votes.motion}
          </LinkButton>
        </>
      )}
      {children}
    </li>
  );
}
