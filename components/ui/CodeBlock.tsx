import type { ReactNode } from "react";
import { AgentText } from "./AgentText.tsx";
import { classes } from "./classes.ts";
import { CopyButton } from "./CopyButton.tsx";

interface CodeBlockProps {
  code: string;
  /** A file's name, or the language. */
  title?: string;
  className?: string;
}

/** Long lines wrap and invisible characters show, so what is copied is what was seen. */
export function CodeBlock({ code, title, className }: CodeBlockProps): ReactNode {
  const copy = <CopyButton value={code} label={title ? `Copy ${title}` : "Copy"} />;
  return (
    <div className={classes("min-w-0 rounded-lg border bg-subtle text-left text-ink", className)}>
      {title && (
        <div className="flex h-8 items-center justify-between gap-2 border-b pr-1.5 pl-3 text-xs text-muted">
          <span className="truncate">{title}</span>
          {copy}
        </div>
      )}
      <div className="flex items-start gap-1 p-1.5 pl-3">
        <AgentText text={code} limit={20_000} mono className="flex-1 py-0.5 [tab-size:2]" />
        {!title && copy}
      </div>
    </div>
  );
}
