"use client";
import { type ReactNode, useState } from "react";
import type { PeopleList, PersonRow } from "@/lib/server/auth/list-people.ts";
import { removePerson } from "../authority/changes.ts";
import { ProposeDialog } from "../motions/ProposeDialog.tsx";
import { Field, Select } from "../ui/Field.tsx";

export function RemovePerson({
  person,
  list,
  onClose,
}: {
  person: PersonRow;
  list: PeopleList;
  onClose: () => void;
}): ReactNode {
  const [heir, setHeir] = useState("");
  return (
    <ProposeDialog
      open
      onClose={onClose}
      title={`Remove ${person.name}`}
      description={`Once it is ratified, their sessions end${person.authority ? " and their open votes stop counting" : ""}.`}
      motion={removePerson(person, heir)}
      version={list.version}
    >
      {person.owns.length > 0 && (
        <Field label="New owner of their agents" hint={`They answer for ${person.owns.join(", ")}.`}>
          <Select value={heir} onChange={(event) => setHeir(event.target.value)}>
            <option value="">Nobody</option>
            {list.people
              .filter(({ id }) => id !== person.id)
              .map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
          </Select>
        </Field>
      )}
    </ProposeDialog>
  );
}
