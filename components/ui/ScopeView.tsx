import type { ReactNode } from "react";
import { type Scope, VERBS } from "@/lib/core/records/scope.ts";
import { AgentText } from "./AgentText.tsx";

/** A scope, or what an effect touches, verb by verb. */
export function ScopeView({ scope, empty = "Nothing" }: { scope: Scope | undefined; empty?: string }): ReactNode {
  const verbs = VERBS.filter((verb) => scope?.[verb]?.length);
  if (verbs.length === 0) return <span className="text-faint">{empty}</span>;
  return (
    <dl className="grid grid-cols-[2.75rem_minmax(0,1fr)] gap-x-2 gap-y-1">
      {verbs.map((verb) => (
        <div key={verb} className="contents">
          <dt className="text-xs/5 text-muted">{verb}</dt>
          <dd className="flex flex-wrap gap-1">
            {scope?.[verb]?.map((pattern, position) => (
              <AgentText key={position} text={pattern} limit={200} mono className="rounded bg-hover px-1.5" />
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}
