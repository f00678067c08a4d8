"use client";
import { useQueryStates } from "nuqs";
import { type ReactNode, useEffect, useRef } from "react";
import { VERDICTS } from "@/lib/core/records/decision.ts";
import { DRIFT_MODES } from "@/lib/core/records/policy.ts";
import { textParams } from "../hooks/url-state.tsx";
import { DRIFT_LOOKS } from "../ui/DriftBadge.tsx";
import { Input, Select } from "../ui/Field.tsx";
import { VERDICT_LOOKS } from "../ui/VerdictBadge.tsx";
import { FILTER_NAMES, type Filters } from "./filters.ts";

const VERDICT_CHOICES = [
  ...VERDICTS.map((verdict) => [verdict, VERDICT_LOOKS[verdict].label]),
  ["prevented", "Prevented"],
  ["realised", "Realised"],
];
const DRIFT_CHOICES = DRIFT_MODES.map((mode) => [mode, DRIFT_LOOKS[mode].label]);

export function FilterBar({ filters, agents }: { filters: Filters; agents: string[] }): ReactNode {
  const [, setFilters] = useQueryStates(textParams(FILTER_NAMES));
  const search = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (search.current && document.activeElement !== search.current) search.current.value = filters.q ?? "";
  }, [filters.q]);
  const choose = (name: keyof Filters, label: string, choices: string[][]): ReactNode => (
    <Select
      aria-label={label}
      value={filters[name] ?? ""}
      onChange={(event) => setFilters({ [name]: event.target.value })}
      className="w-30 max-sm:flex-1 max-sm:basis-32"
    >
      <option value="">Any {name}</option>
      {choices.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </Select>
  );
  return (
    <div role="search" aria-label="Filter the steps" className="flex flex-wrap gap-2 border-b p-2">
      <Input
        ref={search}
        type="search"
        aria-label="Find a step"
        placeholder="Id, path, host or tool"
        defaultValue={filters.q}
        onChange={(event) => setFilters({ q: event.target.value })}
        className="flex-1 basis-32"
      />
      {choose(
        "agent",
        "Agent",
        agents.map((agent) => [agent, agent]),
      )}
      {choose("verdict", "Verdict", VERDICT_CHOICES)}
      {choose("drift", "Drift mode", DRIFT_CHOICES)}
    </div>
  );
}
