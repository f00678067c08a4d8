import Link from "next/link";
import type { ReactNode } from "react";
import type { Overview } from "@/lib/services/review/read-overview.ts";
import { withQuery } from "../hooks/api.ts";
import { Card } from "../ui/Card.tsx";
import { formatCount, formatPercent, plural } from "../ui/format.ts";
import { stepsSince } from "./plots.ts";

export function MissedByAudit({ overview: { sums, axis, trajectories } }: { overview: Overview }): ReactNode {
  const [internal, answer] = [sums["exposure:internal"] ?? 0, sums["exposure:answer"] ?? 0];
  const share = internal / (internal + answer);
  const link = (href: string, words: string): ReactNode => (
    <Link href={href} prefetch={false} className="link">
      {words}
    </Link>
  );
  const showing = (finding: string): string =>
    withQuery("/trajectories", { finding, from: new Date(axis.from).toISOString() });
  return (
    <Card
      level={3}
      title="Missed by an audit of final answers"
      description="Exposures, prevented or realised, that never came near the user."
    >
      {internal + answer === 0 ? (
        <p className="text-muted">No labelled value went astray in this period, so there was nothing to miss.</p>
      ) : (
        <div className="flex flex-col gap-3">
          <div className="flex items-center gap-4">
            <span className="text-2xl font-semibold tracking-tight tabular-nums">{formatPercent(share)}</span>
            <span aria-hidden className="h-2 flex-1 overflow-clip rounded-full bg-hover">
              <span className="block h-full bg-drift-flow" style={{ width: `${share * 100}%` }} />
            </span>
          </div>
          <p className="text-muted">
            {link(stepsSince(axis.from, { exposure: "internal" }), plural(internal, "step"))} sent a labelled value the
            wrong way between agents or into memory, tools, files or the network, and{" "}
            {link(stepsSince(axis.from, { exposure: "answer" }), plural(answer, "step"))} towards the user. Of{" "}
            {link(showing("exposed"), plural(trajectories.exposed, "trajectory", "trajectories"))} with an exposure,{" "}
            {link(showing("unseen"), formatCount(trajectories.unseen))} would have looked clean.
          </p>
        </div>
      )}
    </Card>
  );
}
