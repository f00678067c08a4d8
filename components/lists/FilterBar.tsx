"use client";
import { ChevronDown, Clock, ListFilter, Search, X } from "lucide-react";
import { useQueryState, useQueryStates } from "nuqs";
import { type ReactNode, type SubmitEvent, useId, useState } from "react";
import { own } from "@/lib/core/records/json.ts";
import { textParams } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { Button } from "../ui/Button.tsx";
import { classes } from "../ui/classes.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Field, Input } from "../ui/Field.tsx";
import { Time } from "../ui/Time.tsx";
import { type Filter, localInputOf, timeOf } from "./filters.ts";

interface FilterSelectProps {
  label: string;
  value: string;
  options: [value: string, words: string][];
  onChange: (value: string) => void;
}

/** A native select under a face that is only as wide as its choice, so that many fit on a line. */
function FilterSelect({ label, value, options, onChange }: FilterSelectProps): ReactNode {
  const isListed = value === "" || options.some(([one]) => one === value);
  const all = isListed ? options : [...options, [value, value] as const];
  return (
    <span
      className={classes(
        "relative inline-flex h-8 max-w-full items-center gap-1 rounded-md border pr-2 pl-2.5 outline-accent has-focus-visible:outline-2",
        value ? "border-accent bg-accent-soft" : "border-line-strong bg-surface text-muted hover:bg-subtle",
      )}
    >
      <span aria-hidden className="max-w-64 truncate">
        {label}
        {value && `: ${all.find(([one]) => one === value)?.[1]}`}
      </span>
      <ChevronDown className="size-3.5 text-faint" />
      <select
        aria-label={label}
        value={value}
        onChange={({ target }) => onChange(target.value)}
        className="absolute inset-0 size-full cursor-pointer bg-surface text-ink opacity-0 max-sm:text-[16px]"
      >
        <option value="">Any</option>
        {all.map(([one, words]) => (
          <option key={one} value={one}>
            {words}
          </option>
        ))}
      </select>
    </span>
  );
}

const HOURS = { "Last hour": 1, "Last 24 hours": 24, "Last 7 days": 7 * 24, "Last 30 days": 30 * 24 };

type Range = Record<"from" | "to", string | undefined>;

function lastHours(hours: number): Range {
  return { from: new Date(Date.now() - hours * 3_600_000).toISOString(), to: undefined };
}

function TimeFilter({ from, to, onChange }: Range & { onChange: (range: Range) => void }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const formId = useId();

  function choose(range: Range): void {
    onChange(range);
    setOpen(false);
  }

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    const read = (name: string): string | undefined =>
      fields.get(name) ? new Date(fields.get(name) as string).toISOString() : undefined;
    choose({ from: read("from"), to: read("to") });
  }

  const footer = (
    <>
      <Button onClick={() => choose({ from: undefined, to: undefined })}>Any time</Button>
      <Button type="submit" form={formId} variant="primary">
        Apply
      </Button>
    </>
  );

  return (
    <>
      <Button
        icon={Clock}
        onClick={() => setOpen(true)}
        className={`max-w-full font-normal! shadow-none! ${from || to ? "border-accent! bg-accent-soft!" : "text-muted!"}`}
      >
        <span className="truncate">
          {!from && !to && "Any time"}
          {from && (
            <>
              From <Time value={timeOf(from, "from")} format="minute" />{" "}
            </>
          )}
          {to && (
            <>
              {from ? "until" : "Until"} <Time value={timeOf(to, "to")} format="minute" />
            </>
          )}
        </span>
      </Button>
      <Dialog
        open={isOpen}
        onClose={() => setOpen(false)}
        title="Filter by time"
        description={`When the ledger recorded it, in your zone (${Intl.DateTimeFormat().resolvedOptions().timeZone}).`}
        footer={footer}
      >
        <div className="flex flex-wrap gap-2">
          {Object.entries(HOURS).map(([words, hours]) => (
            <Button key={words} size="sm" onClick={() => choose(lastHours(hours))}>
              {words}
            </Button>
          ))}
        </div>
        <form id={formId} onSubmit={submit} className="grid gap-3 sm:grid-cols-2">
          <Field label="From">
            <Input name="from" type="datetime-local" max="9999-12-31T23:59" defaultValue={localInputOf(from, "from")} />
          </Field>
          <Field label="Until">
            <Input name="to" type="datetime-local" max="9999-12-31T23:59" defaultValue={localInputOf(to, "to")} />
          </Field>
        </form>
      </Dialog>
    </>
  );
}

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
    const { names, ...lists } = choices ?? {};
    const wordsFor = (choice: string): string => (name === "person" && own(names, choice)) || choice;
    const seen = own<string[]>(lists, name)?.map((choice): [string, string] => [choice, wordsFor(choice)]);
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
