"use client";
import { type ReactNode, useState } from "react";
import { useViewer } from "../hooks/useViewer.ts";
import { Field, Input, Select } from "../ui/Field.tsx";
import { Notice } from "../ui/Notice.tsx";
import { type Details, lackOf, type Standing } from "./drafts.ts";
import { dayAfter, firstDayOf, lastDayBefore } from "./period.ts";

const LABELS: Record<Standing, string> = {
  viewer: "Viewer: only looks",
  reviewer: "Reviewer: settles, reveals and proposes",
  approver: "Approver: a reviewer who also answers requests",
  auditor: "Auditor: exports evidence of a period",
  authority: "Authority: does all that, and votes",
};

/** A newcomer starts with the teams of whoever brings them in, and so does not see more by an oversight. */
export function useNewcomer(): [Details, (details: Details) => void] {
  const teams = useViewer().limits?.teams?.join(", ") ?? "";
  return useState<Details>({ name: "", access: "viewer", until: "", teams, from: "", to: "" });
}

interface AccessFieldsProps {
  details: Details;
  /** The entry that is being changed. */
  before?: Details;
  onChange: (details: Details) => void;
}

function PeriodFields({ details, onChange }: AccessFieldsProps): ReactNode {
  return (
    <>
      <Field label="Period from" hint="They see only what was recorded in it.">
        <Input
          type="date"
          value={firstDayOf(details.from)}
          max="9999-12-30"
          onChange={(event) => onChange({ ...details, from: event.target.value })}
        />
      </Field>
      <Field label="Period through" hint="Both days are included, in UTC.">
        <Input
          type="date"
          value={lastDayBefore(details.to)}
          max="9999-12-30"
          onChange={(event) => onChange({ ...details, to: dayAfter(event.target.value) })}
        />
      </Field>
    </>
  );
}

export function AccessFields({ details, before, onChange }: AccessFieldsProps): ReactNode {
  const { access, until, teams, from, to } = details;
  const isAuditor = access === "auditor";
  const lack = lackOf(details, before);
  return (
    <>
      <Field
        label="Access"
        hint={access === "viewer" && "Enough to enrol a laptop and answer for it, if the policy allows."}
      >
        <Select value={access} onChange={(event) => onChange({ ...details, access: event.target.value as Standing })}>
          {Object.entries(LABELS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {lack && <Notice>{lack}</Notice>}
      {access !== "authority" && (
        <div className="grid gap-4 sm:grid-cols-2">
          {(isAuditor || from || to || before?.from) && <PeriodFields details={details} onChange={onChange} />}
          <Field
            label="End date"
            hint={`Access ends as that day starts, in UTC.${isAuditor ? "" : " Leave it empty for none."}`}
          >
            <Input
              type="date"
              value={until.split("T")[0]}
              max="9999-12-31"
              onChange={(event) => onChange({ ...details, until: event.target.value })}
            />
          </Field>
          <Field label="Teams" hint="Such as payments, web. They then see only those agents.">
            <Input
              autoComplete="off"
              spellCheck={false}
              value={teams}
              onChange={(event) => onChange({ ...details, teams: event.target.value })}
            />
          </Field>
        </div>
      )}
    </>
  );
}
