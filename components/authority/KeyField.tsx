"use client";
import type { ReactNode } from "react";
import { EnrolPasskey } from "../motions/EnrolPasskey.tsx";
import { Field, Textarea } from "../ui/Field.tsx";
import { readKey } from "./changes.ts";

interface KeyFieldProps {
  value: string;
  onChange: (value: string) => void;
  /** Offers to make a passkey for them on this device. */
  person?: { id: string; name: string };
}

export function KeyField({ value, onChange, person }: KeyFieldProps): ReactNode {
  return (
    <>
      <Field
        label="Public key"
        error={readKey(value).problem}
        hint="Its holder makes one with holdfast keygen --protect --out FILE."
      >
        <Textarea
          rows={2}
          spellCheck={false}
          placeholder="ed25519:…"
          className="font-mono text-xs"
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
      </Field>
      {person && (
        <div className="flex flex-col gap-1.5">
          <EnrolPasskey person={person} onEnrolled={onChange} />
          <p className="text-xs text-muted">
            Whoever can unlock the passkey votes as {person.name}, so make it only on their own device.
          </p>
        </div>
      )}
    </>
  );
}
