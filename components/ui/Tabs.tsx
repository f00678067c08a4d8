"use client";
import { type KeyboardEvent, type ReactNode, useId } from "react";
import { formatCount } from "./format.ts";

interface TabsProps<Id extends string> {
  label: string;
  tabs: readonly { id: Id; label: ReactNode; count?: number }[];
  value: string;
  onChange: (id: Id) => void;
  /** The selected tab's content. */
  children?: ReactNode;
}

export function Tabs<Id extends string>({ label, tabs, value, onChange, children }: TabsProps<Id>): ReactNode {
  const prefix = useId();
  const selected = Math.max(
    0,
    tabs.findIndex((tab) => tab.id === value),
  );

  function move(event: KeyboardEvent): void {
    const targets: Record<string, number> = {
      ArrowLeft: selected - 1,
      ArrowRight: (selected + 1) % tabs.length,
      Home: 0,
      End: -1,
    };
    const target = targets[event.key];
    const tab = target === undefined ? undefined : tabs.at(target);
    if (!tab) return;
    event.preventDefault();
    onChange(tab.id);
    document.getElementById(`${prefix}-${tabs.indexOf(tab)}`)?.focus();
  }

  return (
    <div className="flex min-w-0 flex-col gap-4">
      <div
        role="tablist"
        aria-label={label}
        onKeyDown={move}
        className="flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--line)]"
      >
        {tabs.map((tab, position) => (
          <button
            key={tab.id}
            id={`${prefix}-${position}`}
            type="button"
            role="tab"
            aria-selected={position === selected}
            aria-controls={children ? `${prefix}-panel` : undefined}
            tabIndex={position === selected ? 0 : -1}
            onClick={() => onChange(tab.id)}
            className="flex h-9 shrink-0 items-center gap-1.5 border-b-2 border-transparent font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink"
          >
            {tab.label}
            {tab.count !== undefined && (
              <span className="rounded-full bg-hover px-1.5 text-2xs text-muted tabular-nums">
                {formatCount(tab.count)}
              </span>
            )}
          </button>
        ))}
      </div>
      {children && (
        <div
          role="tabpanel"
          id={`${prefix}-panel`}
          aria-labelledby={`${prefix}-${selected}`}
          className="flex flex-col gap-4"
        >
          {children}
        </div>
      )}
    </div>
  );
}
