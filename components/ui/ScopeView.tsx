import type { ReactNode } from "react";
import { type Scope, VERBS } from "@/lib/core/records/scope.ts";
import { Chips } from "./Chips.tsx";

interface ScopeViewProps {
  scope: Scope | undefined;
  empty?: string;
  /** How many of each verb to show until the rest are asked for. */
  most?: number;
}

/** A scope, or what an effect touches, verb by verb. */
export function ScopeView({ scope, empty = "Nothing", most }: ScopeViewProps): ReactNode {
  const verbs = VERBS.filter((verb) => scope?.[verb]?.length);
  if (verbs.length === 0) return <span className="text-faint">{empty}</span>;
  return (
    <dl className="grid grid-cols-[2.75rem_minmax(0,1fr)] gap-x-2 gap-y-1">
      {verbs.map((verb) => (
        <div key={verb} className="contents">
          <dt className="text-xs/5 text-muted">{verb}</dt>
          <dd>
            <Chips items={scope?.[verb]} most={most} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
