import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import type { Limits } from "@/lib/ledger/sight/limits.ts";
import { describeLimits } from "./describe-limits.ts";

/** Above every page, so that an empty list or a low count is not taken for the whole. */
export function LimitsNotice({ limits }: { limits: Limits }): ReactNode {
  return (
    <p className="flex gap-2.5 border-b bg-subtle px-4 py-1.5 text-xs text-muted lg:px-8">
      <Eye className="size-4 shrink-0" />
      <span className="min-w-0 wrap-anywhere">
        You see only <strong className="font-medium text-ink">{describeLimits(limits)}</strong>. Lists and counts leave
        out the rest.
      </span>
    </p>
  );
}
