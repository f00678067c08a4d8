import type { ReactNode } from "react";

/** A person's initials. It is decoration: put the name beside it. */
export function Avatar({ name }: { name: string }): ReactNode {
  const initials = name.split(/\s+/).flatMap((word) => /^[\p{L}\p{N}]/u.exec(word) ?? []);
  return (
    <span
      aria-hidden
      className="inline-flex size-7 shrink-0 items-center justify-center rounded-full border border-accent/20 bg-accent-soft text-2xs font-semibold text-accent uppercase"
    >
      {initials.slice(0, 2).join("")}
    </span>
  );
}
