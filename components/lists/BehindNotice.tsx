import type { ReactNode } from "react";
import type { Progress } from "@/lib/ledger/projections/projector.ts";
import { formatCount, plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";

export function BehindNotice({ progress: { size, behind } }: { progress: Progress }): ReactNode {
  if (behind === 0) return null;
  return (
    <Notice tone="warning" title={`This page is ${plural(behind, "record")} behind the ledger`}>
      It covers the first {formatCount(size - behind)} of {formatCount(size)}, and is catching up. Every record is
      safely stored.
    </Notice>
  );
}
