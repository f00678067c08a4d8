import type { ReactNode } from "react";

/** An anchor. public/icon.svg is the same drawing. */
export function Logo(): ReactNode {
  return (
    <span className="inline-flex items-center gap-2 text-[0.9375rem] font-semibold tracking-tight text-ink">
      <svg viewBox="0 0 32 32" aria-hidden className="size-6">
        <rect width="32" height="32" rx="8" className="fill-accent" />
        <g fill="none" strokeWidth="2.4" strokeLinecap="round" strokeLinejoin="round" className="stroke-on-accent">
          <circle cx="16" cy="9" r="2.6" />
          <path d="M16 12v13M8 17.5c.5 4.5 3.7 7.5 8 7.5s7.5-3 8-7.5M12.5 15.5h7" />
        </g>
      </svg>
      Holdfast
    </span>
  );
}
