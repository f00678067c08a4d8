"use client";
import { Check, Copy, X } from "lucide-react";
import { type MouseEvent, type ReactNode, useState } from "react";

const OUTCOMES = {
  idle: { icon: Copy, said: "" },
  copied: { icon: Check, said: "Copied" },
  refused: { icon: X, said: "The browser did not allow copying" },
};

export function CopyButton({ value, label = "Copy" }: { value: string; label?: string }): ReactNode {
  const [outcome, setOutcome] = useState<keyof typeof OUTCOMES>("idle");
  const { icon: Icon, said } = OUTCOMES[outcome];

  async function copy(event: MouseEvent): Promise<void> {
    // The button may sit in a row that opens when it is clicked.
    event.preventDefault();
    event.stopPropagation();
    try {
      await navigator.clipboard.writeText(value);
      setOutcome("copied");
    } catch {
      setOutcome("refused");
    }
    setTimeout(() => setOutcome("idle"), 1500);
  }

  return (
    <button
      type="button"
      onClick={copy}
      aria-label={label}
      title={said || label}
      className="relative inline-flex size-6 shrink-0 items-center justify-center rounded text-faint hover:bg-hover hover:text-ink print:hidden"
    >
      <Icon className="size-3" />
      <span aria-live="polite" className="sr-only">
        {said}
      </span>
    </button>
  );
}
