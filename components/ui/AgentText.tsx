"use client";
import { EyeOff, SquareAsterisk } from "lucide-react";
import { type ReactNode, useState } from "react";
import { classes } from "./classes.ts";
import { plural } from "./format.ts";
import { cutText, type TextPiece, textPieces } from "./text-pieces.ts";

/** One click never lays out more than this, however large the text. */
const PAGE = 50_000;
const CHIP = "rounded border px-1 font-mono text-[0.9em] box-decoration-clone";

function renderPiece(piece: TextPiece, position: number): ReactNode {
  if (piece.kind === "text") return piece.text;
  if (piece.kind === "hidden") {
    return (
      <span
        key={position}
        title="Invisible characters"
        className={`${CHIP} border-warning/30 bg-warning-soft text-warning`}
      >
        {piece.codes}
      </span>
    );
  }
  const redacted = piece.kind === "redacted";
  const Icon = redacted ? SquareAsterisk : EyeOff;
  return (
    <span
      key={position}
      title={redacted ? "Removed before it was passed on" : "A labelled value, hidden in the dashboard"}
      className={`${CHIP} ${redacted ? "border-redact/25 bg-redact-soft text-redact" : "border-line-strong bg-hover text-muted"}`}
    >
      <Icon className="mr-1 inline size-[1em] align-[-0.15em]" />
      {piece.kind}:{piece.label}
    </span>
  );
}

interface AgentTextProps {
  text: string;
  /** How many characters to show at first. */
  limit?: number;
  mono?: boolean;
  /** One line that ends in an ellipsis, with no button: for rows and titles. */
  inline?: boolean;
  /** With `inline`: it goes on in further lines, as a heading does. */
  wraps?: boolean;
  className?: string;
}

/** Text that somebody else wrote. It is never markup, and it cannot hide or reorder anything. */
export function AgentText({ text, limit = 1200, mono, inline, wraps, className }: AgentTextProps): ReactNode {
  const [pages, setPages] = useState(0);
  const shown = cutText(text, inline ? Math.min(limit, 300) : limit + pages * PAGE);
  const left = text.length - shown.length;
  const content = (
    <>
      {textPieces(shown).map(renderPiece)}
      {left > 0 && "…"}
    </>
  );
  const look = classes(mono && "font-mono text-xs/5", className);
  if (inline)
    return (
      <bdi dir="ltr" className={classes("block min-w-0", wraps ? "overflow-clip" : "truncate", look)}>
        {content}
      </bdi>
    );
  return (
    <div className={classes("min-w-0", look)}>
      <div dir="ltr" className="overflow-y-clip whitespace-pre-wrap wrap-anywhere">
        {content}
      </div>
      {(left > 0 || pages > 0) && (
        <div className="mt-1 flex gap-4 font-sans text-xs font-medium text-accent *:min-h-6 *:hover:underline">
          {left > 0 && (
            <button type="button" onClick={() => setPages(pages + 1)}>
              Show more ({plural(left, "character")} left)
            </button>
          )}
          {pages > 0 && (
            <button type="button" onClick={() => setPages(0)}>
              Show less
            </button>
          )}
        </div>
      )}
    </div>
  );
}
