import type { ReactNode } from "react";
import { classes } from "./classes.ts";

interface DefinitionListProps {
  /** An item that is `false` or `undefined` is left out. */
  items: readonly ({ term: string; value: ReactNode } | false | undefined)[];
  className?: string;
}

export function DefinitionList({ items, className }: DefinitionListProps): ReactNode {
  return (
    <dl
      className={classes("grid grid-cols-[fit-content(40%)_minmax(0,1fr)] items-baseline gap-x-6 gap-y-2", className)}
    >
      {items.map(
        (item, position) =>
          item && (
            <div key={position} className="contents">
              <dt className="text-muted">{item.term}</dt>
              <dd className="wrap-anywhere">{item.value ?? <span className="text-faint">None</span>}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
