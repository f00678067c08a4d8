"use client";
import { CircleAlert } from "lucide-react";
import { type ReactNode, type Ref, useEffect, useId, useImperativeHandle, useRef } from "react";
import { describeProblem } from "@/lib/core/policy/validate/problem.ts";
import type { PlacedProblem } from "@/lib/authoring/yaml/places.ts";

/** In pixels. The gutter, the marks and the text all keep to it. */
const LINE_HEIGHT = 20;
const PADDING = 8;
const LINES_ABOVE = 6;
const MOST_PROBLEMS = 20;

export interface YamlEditorHandle {
  goTo: (line: number) => void;
}

interface YamlEditorProps {
  label: string;
  value: string;
  onChange: (text: string) => void;
  problems: PlacedProblem[];
  /** Lines to tint. The first is in view at the start. */
  marked?: number[];
  ref?: Ref<YamlEditorHandle>;
}

/** A plain text area, so that undo, find, screen readers and phones all work, with line numbers and problems. */
export function YamlEditor({ label, value, onChange, problems, marked = [], ref }: YamlEditorProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const area = useRef<HTMLTextAreaElement>(null);
  const firstMarked = useRef(marked[0]);
  const listId = useId();
  const lines = value.split("\n");
  const shown = problems.slice(0, MOST_PROBLEMS);

  function goTo(line: number): void {
    const start = lines.slice(0, line - 1).reduce((offset, text) => offset + text.length + 1, 0);
    area.current?.focus({ preventScroll: true });
    area.current?.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    frame.current?.scrollTo({ top: (line - LINES_ABOVE) * LINE_HEIGHT });
    frame.current?.scrollIntoView({ block: "nearest" });
  }
  useImperativeHandle(ref, () => ({ goTo }));
  useEffect(() => {
    // Not returned: browsers now give a promise here, which React would call as a clean-up.
    frame.current?.scrollTo({ top: ((firstMarked.current ?? 0) - LINES_ABOVE) * LINE_HEIGHT });
  }, []);

  const tint = (line: number, colour: string): ReactNode => (
    <div
      key={`${line} ${colour}`}
      className={`absolute inset-x-0 h-5 ${colour}`}
      style={{ top: PADDING + (line - 1) * LINE_HEIGHT }}
    />
  );
  return (
    <div className="min-w-0 overflow-clip rounded-lg border border-line-strong bg-surface focus-within:border-accent">
      <div ref={frame} className="max-h-[min(32rem,60dvh)] overflow-y-auto">
        <div className="relative flex font-mono text-xs leading-[20px]">
          {marked.map((line) => tint(line, "bg-accent-soft"))}
          {[...new Set(shown.map(({ line }) => line))].map((line) => tint(line, "bg-danger-soft"))}
          <pre aria-hidden className="relative min-w-10 border-r p-2 text-right text-muted select-none">
            {lines.map((_, at) => at + 1).join("\n")}
          </pre>
          <textarea
            ref={area}
            aria-label={label}
            aria-invalid={problems.length > 0}
            aria-describedby={listId}
            value={value}
            onChange={(event) => onChange(event.target.value)}
            rows={Math.max(lines.length + 1, 10)}
            wrap="off"
            spellCheck={false}
            autoCapitalize="off"
            autoCorrect="off"
            className="relative min-w-0 flex-1 resize-none overflow-y-hidden bg-transparent px-3 py-2 leading-[20px] text-ink outline-none max-sm:text-[16px]"
          />
        </div>
      </div>
      <div id={listId} aria-live="polite" className="flex flex-col border-t bg-subtle text-xs">
        {shown.map((problem, at) => (
          <button
            key={at}
            type="button"
            onClick={() => goTo(problem.line)}
            className="flex gap-2 px-3 py-1.5 text-left text-danger hover:bg-danger-soft"
          >
            <CircleAlert className="mt-0.5 size-3.5 shrink-0" />
            <span className="min-w-0 wrap-anywhere">
              Line {problem.line}: {describeProblem(problem)}
            </span>
          </button>
        ))}
        {problems.length > MOST_PROBLEMS && (
          <p className="px-3 py-1.5 text-muted">and {problems.length - MOST_PROBLEMS} more</p>
        )}
        {problems.length === 0 && <p className="px-3 py-1.5 text-muted">No problems.</p>}
      </div>
    </div>
  );
}
