"use client";
import { FileCheck, FileUp } from "lucide-react";
import { type DragEvent, type ReactNode, useState } from "react";
import { AgentText } from "../ui/AgentText.tsx";
import { classes } from "../ui/classes.ts";
import { formatCount } from "../ui/format.ts";

export function BundleDrop({ file, onFile }: { file?: File; onFile: (file: File) => void }): ReactNode {
  const [isOver, setIsOver] = useState(false);
  const Icon = file ? FileCheck : FileUp;

  function drag(event: DragEvent): void {
    // Left to itself, the browser would open the file in place of this page.
    event.preventDefault();
    setIsOver(event.type === "dragover");
    const dropped = event.type === "drop" ? event.dataTransfer.files[0] : undefined;
    if (dropped) onFile(dropped);
  }

  return (
    <label
      onDragOver={drag}
      onDragLeave={drag}
      onDrop={drag}
      className={classes(
        "relative flex min-h-32 min-w-0 cursor-pointer flex-col items-center justify-center gap-1 rounded-lg border border-dashed p-4 text-center",
        "outline-accent has-focus-visible:outline-2",
        isOver ? "border-accent bg-accent-soft" : "border-field bg-subtle hover:bg-hover",
      )}
    >
      <Icon className={classes("mb-1 size-6", file ? "text-accent" : "text-muted")} />
      <AgentText inline text={file?.name ?? "Drop an evidence bundle here"} className="max-w-full font-medium" />
      <span className="text-xs text-muted">
        {file ? `${formatCount(Math.ceil(file.size / 1024))} KiB. Drop or choose another.` : "or choose a file"}
      </span>
      <input
        type="file"
        aria-label="Evidence bundle"
        className="sr-only"
        onChange={({ target }) => {
          if (target.files?.[0]) onFile(target.files[0]);
          target.value = "";
        }}
      />
    </label>
  );
}
