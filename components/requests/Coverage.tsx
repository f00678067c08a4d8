import type { ReactNode } from "react";
import { AgentText } from "../ui/AgentText.tsx";

/** What a standing approval covers, as `coverageOf` words it. None of it is folded away. */
export function Coverage({ sentences: [first = "", ...rest] }: { sentences: string[] }): ReactNode {
  return (
    <div className="flex flex-col gap-1.5">
      <AgentText text={first} className="font-medium" />
      <ul className="flex list-disc flex-col gap-1 pl-4 text-xs text-muted">
        {rest.map((sentence, at) => (
          <li key={at}>
            <AgentText text={sentence} limit={20_000} />
          </li>
        ))}
      </ul>
    </div>
  );
}
