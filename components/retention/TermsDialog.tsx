"use client";
import { type ReactNode, useState } from "react";
import type { Retention } from "@/lib/core/records/policy.ts";
import { ProposeDialog } from "../motions/ProposeDialog.tsx";
import { Field, Input, Select } from "../ui/Field.tsx";

const UNITS = { d: "days", h: "hours", m: "minutes", s: "seconds" };

interface TermProps {
  label: string;
  hint: string;
  /** A duration, or only its unit while the number is empty. */
  value: string;
  onChange: (value: string) => void;
}

function Term({ label, hint, value, onChange }: TermProps): ReactNode {
  const [amount, unit] = [value.slice(0, -1), value.slice(-1)];
  return (
    <div className="flex items-start gap-2">
      <Field label={label} hint={hint} className="flex-1">
        <Input
          inputMode="numeric"
          pattern="[0-9]{1,6}"
          title="A whole number"
          value={amount}
          onChange={({ target }) => onChange(target.value.trim() + unit)}
        />
      </Field>
      <Field label="Unit">
        <Select aria-label={`${label}: unit`} value={unit} onChange={({ target }) => onChange(amount + target.value)}>
          {Object.entries(UNITS).map(([letter, name]) => (
            <option key={letter} value={letter}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
    </div>
  );
}

interface TermsDialogProps {
  terms: Retention;
  version: number;
  onClose: () => void;
}

export function TermsDialog({ terms, version, onClose }: TermsDialogProps): ReactNode {
  const [max, setMax] = useState(terms.max ?? "d");
  const [min, setMin] = useState(terms.min ?? "d");
  const wanted = { min: min.length > 1 ? min : undefined, max: max.length > 1 ? max : undefined };
  const changed = (["min", "max"] as const).filter((term) => wanted[term] !== terms[term]);
  const retention =
    (wanted.min ?? wanted.max) ? Object.fromEntries(changed.map((term) => [term, wanted[term] ?? null])) : null;
  const motion = { kind: "amendment", title: "Change how long content is kept", patch: { retention } } as const;
  return (
    <ProposeDialog
      open
      onClose={onClose}
      title="Change the terms"
      description="Both count from a trajectory's last step."
      motion={changed.length > 0 ? motion : undefined}
      version={version}
    >
      <Term label="Erase after" hint="Empty keeps content until a motion erases it." value={max} onChange={setMax} />
      <Term label="Keep at least" hint="Empty lets a motion erase at any age." value={min} onChange={setMin} />
    </ProposeDialog>
  );
}
