import Link from "next/link";
import type { ReactNode } from "react";
import type { Extent } from "@/lib/services/subjects/words.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { plural } from "../ui/format.ts";
import { Time } from "../ui/Time.tsx";

export function SubjectTrajectories({ extent: { rows, kept, erased } }: { extent: Extent }): ReactNode {
  const older = kept + erased - rows.length;
  if (rows.length === 0) return null;
  return (
    <ul aria-label="Trajectories" className="max-h-80 divide-y overflow-y-auto border-t">
      {rows.map(({ id, goal, agent, steps, started, isErased }) => (
        <li key={id} className="flex flex-wrap items-baseline gap-x-4 px-4 py-2">
          <div className="min-w-0 flex-1 basis-64">
            <Link href={`/trajectories/${encodeURIComponent(id)}`} prefetch={false} className="link wrap-anywhere">
              {id}
            </Link>{" "}
            {isErased ? <Badge>Erased</Badge> : <AgentText text={goal} inline className="block text-muted" />}
          </div>
          <div className="text-xs text-muted">
            {agent} · {plural(steps, "step")} · <Time value={started} format="relative" />
          </div>
        </li>
      ))}
      {older > 0 && <li className="px-4 py-2 text-muted">And {plural(older, "older one")}.</li>}
    </ul>
  );
}
