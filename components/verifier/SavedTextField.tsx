"use client";
import { FolderOpen } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { messageOf } from "../../lib/core/records/errors.ts";
import { Button } from "../ui/Button.tsx";
import { Field, Textarea } from "../ui/Field.tsx";

interface SavedTextFieldProps {
  label: string;
  hint: ReactNode;
  value: string;
  onChange: (value: string) => void;
  read: (file: Blob) => Promise<string>;
  /** Shown beside the button that opens a file. */
  children?: ReactNode;
}

/** A key or a checkpoint, pasted or read from a file. */
export function SavedTextField({ label, hint, value, onChange, read, children }: SavedTextFieldProps): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const [refusal, setRefusal] = useState<{ message: string; of: string }>();

  function open(file: File | undefined): void {
    setRefusal(undefined);
    if (file) read(file).then(onChange, (error: unknown) => setRefusal({ message: messageOf(error), of: value }));
  }

  return (
    <div className="flex min-w-0 flex-col gap-2">
      <Field label={label} hint={hint} error={refusal?.of === value && refusal.message}>
        <Textarea
          value={value}
          onChange={(event) => onChange(event.target.value)}
          rows={2}
          spellCheck={false}
          autoComplete="off"
          className="font-mono text-xs break-all"
        />
      </Field>
      <div className="flex flex-wrap gap-2">
        <Button
          size="sm"
          icon={FolderOpen}
          aria-label={`Open a file: ${label}`}
          onClick={() => picker.current?.click()}
        >
          Open a file
        </Button>
        {children}
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => {
            open(target.files?.[0]);
            target.value = "";
          }}
        />
      </div>
    </div>
  );
}
