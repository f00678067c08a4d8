"use client";
import type { ReactNode } from "react";
import { Field, Input, Select } from "../ui/Field.tsx";
import type { Days, Preset } from "./quarters.ts";

interface PeriodFieldsProps {
  presets: Preset[];
  days: Days;
  onChange: (days: Days) => void;
}

export function PeriodFields({ presets, days, onChange }: PeriodFieldsProps): ReactNode {
  const chosen = presets.find(({ from, to }) => from === days.from && to === days.to);
  return (
    <div className="grid grid-cols-2 gap-3 sm:grid-cols-3">
      <Field label="Period" className="max-sm:col-span-2">
        <Select value={chosen?.label ?? ""} onChange={({ target }) => onChange(presets[target.selectedIndex] ?? days)}>
          {presets.map(({ label }) => (
            <option key={label}>{label}</option>
          ))}
          {!chosen && <option value="">Other dates</option>}
        </Select>
      </Field>
      <Field label="From (UTC)">
        <Input
          type="date"
          name="from"
          value={days.from}
          onChange={({ target }) => onChange({ ...days, from: target.value })}
        />
      </Field>
      <Field label="Through (UTC)">
        <Input
          type="date"
          name="to"
          min={days.from}
          value={days.to}
          onChange={({ target }) => onChange({ ...days, to: target.value })}
        />
      </Field>
    </div>
  );
}
