"use client";
import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { classes } from "../ui/classes.ts";

interface FilterSelectProps {
  label: string;
  value: string;
  options: [value: string, words: string][];
  onChange: (value: string) => void;
}

/** A native select under a face that is only as wide as its choice, so that many fit on a line. */
export function FilterSelect({ label, value, options, onChange }: FilterSelectProps): ReactNode {
  const isListed = value === "" || options.some(([one]) => one === value);
  const all = isListed ? options : [...options, [value, value] as const];
  return (
    <span
      className={classes(
        "relative inline-flex h-8 max-w-full items-center gap-1 rounded-md border pr-2 pl-2.5 outline-accent has-focus-visible:outline-2",
        value ? "border-accent bg-accent-soft" : "border-line-strong bg-surface text-muted hover:bg-subtle",
      )}
    >
      <span aria-hidden className="max-w-64 truncate">
        {label}
        {value && `: ${all.find(([one]) => one === value)?.[1]}`}
      </span>
      <ChevronDown className="size-3.5 text-faint" />
      <select
        aria-label={label}
        value={value}
        onChange={({ target }) => onChange(target.value)}
        className="absolute inset-0 size-full cursor-pointer bg-surface text-ink opacity-0 max-sm:text-[16px]"
      >
        <option value="">Any</option>
        {all.map(([one, words]) => (
          <option key={one} value={one}>
            {words}
          </option>
        ))}
      </select>
    </span>
  );
}
