import type { ReactNode } from "react";
import { Button } from "../ui/Button.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Kbd } from "../ui/Kbd.tsx";

interface FooterProps {
  loaded: number;
  shown: number;
  isLoading: boolean;
  isFiltered: boolean;
  /** The constraint that the list is filtered by. */
  constraint: string | undefined;
  onClear: () => void;
}

export function ListFooter({ loaded, shown, isLoading, isFiltered, constraint, onClear }: FooterProps): ReactNode {
  return (
    <div className="mt-auto flex min-h-9 items-center gap-2 border-t bg-subtle px-3 text-xs text-muted">
      <span role="status" className="min-w-0 tabular-nums">
        {plural(shown, "step")}
        {constraint && ` for ${constraint}`}
        {isFiltered && `, ${formatCount(loaded - shown)} hidden by filters`}
        {isLoading && " so far…"}
      </span>
      {isFiltered && (
        <Button variant="ghost" size="sm" onClick={onClear}>
          Clear filters
        </Button>
      )}
      <span className="ml-auto flex shrink-0 items-center gap-1 max-sm:hidden">
        <Kbd>j</Kbd> <Kbd>k</Kbd> move <span className="w-1" /> <Kbd>Enter</Kbd> opens
      </span>
    </div>
  );
}
