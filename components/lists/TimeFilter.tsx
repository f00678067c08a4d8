"use client";
import { Clock } from "lucide-react";
import { type ReactNode, type SubmitEvent, useId, useState } from "react";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Field, Input } from "../ui/Field.tsx";
import { Time } from "../ui/Time.tsx";
import { localInputOf, timeOf } from "./filters.ts";

const HOURS = { "Last hour": 1, "Last 24 hours": 24, "Last 7 days": 7 * 24, "Last 30 days": 30 * 24 };

type Range = Record<"from" | "to", string | undefined>;

function lastHours(hours: number): Range {
  return { from: new Date(Date.now() - hours * 3_600_000).toISOString(), to: undefined };
}

export function TimeFilter({ from, to, onChange }: Range & { onChange: (range: Range) => void }): ReactNode {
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
