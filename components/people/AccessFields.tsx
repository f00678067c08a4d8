"use client";
import type { ReactNode } from "react";
import { Field, Input, Select } from "../ui/Field.tsx";
import type { Details, Standing } from "./drafts.ts";

const LABELS: Record<Standing, string> = {
  viewer: "Viewer: only looks",
  reviewer: "Reviewer: settles, reveals and proposes",
  approver: "Approver: a reviewer who also answers requests",
  auditor: "Auditor: exports evidence",
  authority: "Authority: does all that, and votes",
};

export const NO_DETAILS: Details = { name: "", access: "viewer", until: "", teams: "" };

export function AccessFields({
  details,
  onChange,
}: {
  details: Details;
  onChange: (details: Details) => void;
}): ReactNode {
  const { access, until, teams } = details;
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
      {access !== "authority" && (
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="End date" hint="Access ends as that day starts, in UTC. Leave it empty for none.">
            <Input
              type="date"
              value={until.split("T")[0]}
              max="9999-12-31"
              onChange={(event) => onChange({ ...details, until: event.target.value })}
            />
          </Field>
          <Field label="Teams" hint="Such as payments, web.">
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
