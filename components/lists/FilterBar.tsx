"use client";
import { ListFilter, Search, X } from "lucide-react";
import { useQueryState, useQueryStates } from "nuqs";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { own } from "@/lib/core/records/json.ts";
import { textParams } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { Button } from "../ui/Button.tsx";
import { Input } from "../ui/Field.tsx";
import type { Filter } from "./filters.ts";
import { FilterSelect } from "./FilterSelect.tsx";
import { TimeFilter } from "./TimeFilter.tsx";

type Changes = Record<string, string | undefined>;

/** The filters that have a value in the URL, and a function that changes some and clears the list's selection. */
export function useFilters(filters: Filter[]): [Record<string, string>, (changes: Changes) => void] {
  const names = ["q", "from", "to", ...filters.map(({ name }) => name)];
  const [params, setParams] = useQueryStates(textParams(names), { history: "push" });
  const [, setAt] = useQueryState("at");
  function change(changes: Changes): void {
    void setParams(Object.fromEntries(Object.entries(changes).map(([name, value]) => [name, value ?? null])));
    void setAt(null);
  }
  return [Object.fromEntries(Object.entries(params).filter(([, value]) => value)), change];
}

interface FilterBarProps {
  filters: Filter[];
  /** What the search field takes. */
  placeholder: string;
}

export function FilterBar({ filters, placeholder }: FilterBarProps): ReactNode {
  const [active, change] = useFilters(filters);
  const choices = useApi("/api/dashboard/filters").data;
  const [showsAll, setShowsAll] = useState(false);
  const shown = filters.filter(({ name, tier }) => active[name] || !tier || (tier === "more" && showsAll));
  const hasMore = filters.some((filter) => filter.tier === "more" && !shown.includes(filter));

  function submitSearch(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const field = event.currentTarget.querySelector("input");
    change({ q: field?.value.trim() });
    // So that `j` and `k` work on the results at once.
    field?.blur();
  }

  function controlOf({ name, label, options, tier }: Filter): ReactNode {
    const value = active[name] ?? "";
    if (tier === "link") {
      return (
        <Button
          key={name}
          aria-label={`Remove the filter ${label}: ${value}`}
          onClick={() => change({ [name]: undefined })}
          className="border-accent! bg-accent-soft! font-normal"
        >
          <span className="max-w-56 truncate">
            {label}: {value}
          </span>
          <X className="size-3.5" />
        </Button>
      );
    }
    const seen = own<string[]>(choices, name)?.map((choice): [string, string] => [choice, choice]);
    const pairs = options ? Object.entries(options) : (seen ?? []);
    return (
      <FilterSelect
        key={name}
        label={label}
        value={value}
        options={pairs}
        onChange={(next) => change({ [name]: next })}
      />
    );
  }

  return (
    <div role="group" aria-label="Filters" className="flex flex-wrap items-center gap-2 print:hidden">
      <form
        role="search"
        aria-label="This list"
        onSubmit={submitSearch}
        className="relative flex w-full items-center sm:w-64"
      >
        <Search className="pointer-events-none absolute left-2.5 size-3.5 text-faint" />
        <Input
          key={active.q}
          type="search"
          aria-label="Search this list"
          placeholder={placeholder}
          defaultValue={active.q}
          onChange={({ target }) => target.value === "" && active.q && change({ q: undefined })}
          autoComplete="off"
          spellCheck={false}
          className="w-full pl-8"
        />
      </form>
      <TimeFilter from={active.from} to={active.to} onChange={change} />
      {shown.map(controlOf)}
      {hasMore && (
        <Button variant="ghost" icon={ListFilter} onClick={() => setShowsAll(true)}>
          More filters
        </Button>
      )}
      {Object.keys(active).length > 0 && (
        <Button
          variant="ghost"
          icon={X}
          onClick={() => change(Object.fromEntries(Object.keys(active).map((name) => [name, undefined])))}
        >
          Clear
        </Button>
      )}
    </div>
  );
}
