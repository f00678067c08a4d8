import type { ReactNode } from "react";
import type { MotionView } from "@/lib/services/motions/view-motion.ts";
import type { CastVote } from "@/lib/services/motions/describe-standing.ts";
import { Avatar } from "../ui/Avatar.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Card } from "../ui/Card.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { shortHash } from "../ui/format.ts";
import { Hash } from "../ui/Hash.tsx";
import { Time } from "../ui/Time.tsx";
import { StatusBadge } from "./looks.tsx";

export function Votes({ view: { motion, votes, absentees } }: { view: MotionView }): ReactNode {
  const { ledger, version, id, body, proposer, text, digest, status, lapsed } = motion;
  return (
    <Card flush title="Votes" actions={status !== "open" && <StatusBadge status={status} lapsed={lapsed} />}>
      <ul className="divide-y *:flex *:gap-3 *:px-4 *:py-2.5">
        {votes.map((vote) => (
          <Vote key={vote.index} vote={vote} digest={digest} />
        ))}
        {absentees.map(({ id, name, barred }) => (
          <li key={id} className="items-center">
            <Avatar name={name} />
            <bdi className="min-w-0 flex-1 wrap-anywhere">{name}</bdi>
            <span className="text-xs text-muted">
              {barred ? "Cannot vote" : status === "open" ? "Has not voted" : "Did not vote"}
            </span>
          </li>
        ))}
      </ul>
      <details className="border-t bg-subtle px-4 py-2 text-xs">
        <summary className="min-h-6 cursor-pointer py-1 text-muted">
          A vote signs <span className="font-mono">{shortHash(digest)}</span>
        </summary>
        <div className="flex flex-col gap-2 py-2">
          <Hash value={digest} label="digest" full />
          <p className="text-muted">
            It is the hash of these fields. Before it signs, your browser computes it again, and checks the title,
            reason and cited steps against <code>text</code>.
          </p>
          <CodeBlock code={JSON.stringify({ ledger, version, id, body, proposer, text }, null, 2)} />
        </div>
      </details>
    </Card>
  );
}

function Vote({ vote, digest }: { vote: CastVote; digest: string }): ReactNode {
  const approves = vote.vote === "approve";
  return (
    <li>
      <Avatar name={vote.name} />
      <div className="min-w-0 flex-1">
        <div className="flex items-start justify-between gap-2">
          <bdi className="font-medium wrap-anywhere">{vote.name}</bdi>
          <Badge tone={vote.void ? "neutral" : approves ? "success" : "danger"} className={vote.void && "line-through"}>
            {approves ? "Approved" : "Rejected"}
          </Badge>
        </div>
        <p className="text-xs text-muted">
          Signed <Hash value={digest} copy={false} /> <Time value={vote.time} format="relative" />
        </p>
        <p className="text-xs text-muted">
          with {vote.signedWith} <Hash value={vote.fingerprint} copy={false} />
        </p>
        {vote.void && (
          <p className="text-xs text-warning">
            No longer counts: <bdi>{vote.name}</bdi> {vote.void}.
          </p>
        )}
      </div>
    </li>
  );
}
