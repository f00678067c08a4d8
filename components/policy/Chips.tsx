import type { ReactNode } from "react";
import { AgentText } from "../ui/AgentText.tsx";

/** Patterns or names, in the look of a scope's. */
export function Chips({ items, empty = "None" }: { items: readonly string[] | undefined; empty?: string }): ReactNode {
  if (!items?.length) return <span className="text-faint">{empty}</span>;
  return (
    <div className="flex flex-wrap gap-1">
      {items.map((item, position) => (
        <AgentText key={position} text={item} limit={200} mono className="rounded bg-hover px-1.5" />
      ))}
    </div>
  );
}
