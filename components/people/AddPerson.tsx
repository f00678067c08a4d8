"use client";
import { type ReactNode, useState } from "react";
import type { Access } from "@/lib/core/records/policy.ts";
import type { PeopleList } from "@/lib/server/auth/list-people.ts";
import { addAuthority, addPerson, type Amendment, idProblem, readKey } from "../authority/changes.ts";
import { KeyField } from "../authority/KeyField.tsx";
import { ProposeDialog } from "../motions/ProposeDialog.tsx";
import { Field, Input, Select } from "../ui/Field.tsx";

type Role = Access | "authority";

const ROLE_LABELS: Record<Role, string> = {
  viewer: "Viewer: only looks",
  reviewer: "Reviewer: settles, reveals and proposes",
  approver: "Approver: a reviewer who also answers requests",
  auditor: "Auditor: exports evidence",
  authority: "Authority: does all that, and votes",
};

export function AddPerson({ list, onClose }: { list: PeopleList; onClose: () => void }): ReactNode {
  const [form, setForm] = useState({ id: "", name: "", standing: "viewer" as Role, pasted: "" });
  const change = (fields: Partial<typeof form>): void => setForm((before) => ({ ...before, ...fields }));
  const { id, standing, pasted } = form;
  const name = form.name.trim();
  // Somebody who only signs in may be made an authority under the same id.
  const taken = list.people.filter(({ authority }) => authority || standing !== "authority").map((person) => person.id);
  const problem = idProblem(id, taken);

  function motion(): Amendment | undefined {
    const { key } = readKey(pasted);
    if (id === "" || problem) return undefined;
    if (standing !== "authority") return addPerson({ id, name, access: standing });
    return key === undefined ? undefined : addAuthority({ id, name, key });
  }

  return (
    <ProposeDialog
      open
      onClose={onClose}
      title="Add a person"
      description="The policy stays on the ledger for ever, so give no e-mail address."
      motion={motion()}
      version={list.version}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Id" error={problem} hint="They sign in with it.">
          <Input
            autoComplete="off"
            spellCheck={false}
            value={id}
            onChange={(event) => change({ id: event.target.value.trim() })}
          />
        </Field>
        <Field label="Name">
          <Input autoComplete="off" value={form.name} onChange={(event) => change({ name: event.target.value })} />
        </Field>
      </div>
      <Field label="Access">
        <Select value={standing} onChange={(event) => change({ standing: event.target.value as Role })}>
          {Object.entries(ROLE_LABELS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {standing === "authority" && (
        <KeyField
          value={pasted}
          onChange={(value) => change({ pasted: value })}
          person={id === "" ? undefined : { id, name: name || id }}
        />
      )}
    </ProposeDialog>
  );
}
