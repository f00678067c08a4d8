"use client";
import { type ReactNode, useState } from "react";
import type { PeopleList } from "@/lib/server/auth/list-people.ts";
import { idProblem, readKey } from "../authority/changes.ts";
import { KeyField } from "../authority/KeyField.tsx";
import { ProposeDialog } from "../motions/ProposeDialog.tsx";
import { Field, Input } from "../ui/Field.tsx";
import { AccessFields, useNewcomer } from "./AccessFields.tsx";
import { addPerson, lackOf } from "./drafts.ts";

export function AddPerson({ list, onClose }: { list: PeopleList; onClose: () => void }): ReactNode {
  const [id, setId] = useState("");
  const [details, setDetails] = useNewcomer();
  const [pasted, setPasted] = useState("");
  const problem = idProblem(
    id,
    list.people.map((person) => person.id),
  );
  const votes = details.access === "authority";
  const key = votes ? readKey(pasted).key : undefined;
  const isComplete = id !== "" && !problem && !lackOf(details) && (!votes || key !== undefined);
  return (
    <ProposeDialog
      open
      onClose={onClose}
      title="Add a person"
      description="For somebody who will use a password, single sign-on or a key file. The policy stays on the ledger for ever, so give no e-mail address."
      motion={isComplete ? addPerson(id, details, key) : undefined}
      version={list.version}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Id" error={problem} hint="They sign in with it.">
          <Input
            autoComplete="off"
            spellCheck={false}
            value={id}
            onChange={(event) => setId(event.target.value.trim())}
          />
        </Field>
        <Field label="Name">
          <Input
            autoComplete="off"
            value={details.name}
            onChange={(event) => setDetails({ ...details, name: event.target.value })}
          />
        </Field>
      </div>
      <AccessFields details={details} onChange={setDetails} />
      {votes && (
        <KeyField
          value={pasted}
          onChange={setPasted}
          person={id === "" ? undefined : { id, name: details.name.trim() || id }}
        />
      )}
    </ProposeDialog>
  );
}
