"use client";
import { type ReactNode, useState } from "react";
import { AgentText } from "./AgentText.tsx";

/** Folding away fewer than this saves no room. */
const FEWEST_FOLDED = 3;

interface ChipsProps {
  items: readonly string[] | undefined;
  empty?: string;
  /** How many to show until the rest are asked for. */
  most?: number;
}

/** Patterns or names. */
export function Chips({ items, empty = "None", most = Infinity }: ChipsProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (!items?.length) return <span className="text-faint">{empty}</span>;
  const folds = items.length - most >= FEWEST_FOLDED;
  return (
    <div className="flex flex-wrap gap-1">
      {(folds && !isOpen ? items.slice(0, most) : items).map((item, position) => (
        <AgentText key={position} text={item} limit={200} mono className="rounded bg-hover px-1.5" />
      ))}
      {folds && (
        <button
          type="button"
          aria-expanded={isOpen}
          className="link -my-0.5 px-1 text-xs/6"
          onClick={() => setOpen(!isOpen)}
        >
          {isOpen ? "Show fewer" : `and ${items.length - most} more`}
        </button>
      )}
    </div>
  );
}
