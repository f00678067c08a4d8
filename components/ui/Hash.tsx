import type { ReactNode } from "react";
import { CopyButton } from "./CopyButton.tsx";
import { shortHash } from "./format.ts";

interface HashProps {
  value: string;
  /** What it is, for the copy button's name: "state digest". */
  label?: string;
  /** Shows all of it, where a person has to compare it. */
  full?: boolean;
  /** False inside a link or a button. */
  copy?: boolean;
}

export function Hash({ value, label = "hash", full, copy = true }: HashProps): ReactNode {
  return (
    <span className="inline-flex max-w-full items-center gap-0.5 align-middle font-mono text-xs">
      <span title={value} className={full ? "min-w-0 break-all" : "truncate"}>
        {full ? value : shortHash(value)}
      </span>
      {copy && <CopyButton value={value} label={`Copy ${label}`} />}
    </span>
  );
}
