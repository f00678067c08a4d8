import type { ReactNode } from "react";
import { classes } from "../ui/classes.ts";
import { Kbd } from "../ui/Kbd.tsx";

/** `hints` maps keys, with spaces between them, to what they do. A phone has no use for them. */
export function KeyHints({ hints, className }: { hints: Record<string, string>; className?: string }): ReactNode {
  return (
    <span
      className={classes("flex flex-wrap gap-x-3 gap-y-1 text-xs text-muted max-lg:hidden print:hidden", className)}
    >
      {Object.entries(hints).map(([keys, meaning]) => (
        <span key={keys} className="flex items-center gap-1">
          {keys.split(" ").map((key) => (
            <Kbd key={key}>{key}</Kbd>
          ))}
          {meaning}
        </span>
      ))}
    </span>
  );
}
