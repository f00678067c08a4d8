import type { ReactNode } from "react";

const WIDTHS = ["w-2/3", "w-11/12", "w-1/2", "w-4/5"];

export function Skeleton({ rows = 4 }: { rows?: number }): ReactNode {
  return (
    <div role="status" aria-label="Loading" data-loading className="flex animate-pulse flex-col gap-4 p-4">
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className={`h-3.5 rounded bg-hover ${WIDTHS[row % WIDTHS.length]}`} />
      ))}
    </div>
  );
}
