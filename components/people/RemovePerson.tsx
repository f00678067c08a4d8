"use client";
import { type ReactNode, useState } from "react";
import { listed } from "@/lib/authoring/meaning/change.ts";
import { own } from "@/lib/core/records/json.ts";
import { type Viewer, viewersIn } from "@/lib/server/auth/viewer.ts";
import { nameOf } from "@/lib/services/people/names.ts";
import { ProposeDialog } from "../motions/ProposeDialog.tsx";
import { Field, Select } from "../ui/Field.tsx";
import { Notice } from "../ui/Notice.tsx";
import { dutiesOf, remediesFor, removePerson } from "./drafts.ts";
import { QuorumChoice } from "./QuorumChoice.tsx";
import type { PersonDialogProps } from "./WithPolicy.tsx";

function optionsOf(people: Viewer[]): ReactNode {
  return people.map(({ id, name }) => (
    <option key={id} value={id}>
      {name}
    </option>
  ));
}

export function RemovePerson({ id, policy, version, onClose }: PersonDialogProps): ReactNode {
  const [owner, setOwner] = useState("");
  const [approver, setApprover] = useState("");
  const [chosen, setChosen] = useState(0);
  const [others] = useState(() => viewersIn(policy, Date.now()).filter((person) => person.id !== id));
  const [name, votes] = [nameOf(policy, id), own(policy.authorities, id) !== undefined];
  const [{ agents, rules, short, roles }, remedies] = [dutiesOf(policy, id), remediesFor(policy, id)];
  const approvers = others.filter(
    (person) =>
      (person.authority || person.access === "approver") &&
      !short.some((rule) => policy.rules?.[rule]?.approvers?.includes(person.id)),
  );
  const isLast = votes && !others.some(({ authority }) => authority);
  const motion = isLast ? undefined : removePerson(policy, id, { owner, approver, remedy: remedies[chosen] });
  const lists = [
    rules.length > 0 && `the approvers of ${listed(rules)}`,
    roles.length > 0 && `those who may enrol ${listed(roles)}`,
  ].filter(Boolean);
  return (
    <ProposeDialog
      open
      onClose={onClose}
      title={`Remove ${name}`}
      description={`Once it is ratified, their sessions and enrolled agents end${votes ? ", and their open votes stop counting" : ""}.${lists.length > 0 ? ` They are taken off ${lists.join(", and off ")}.` : ""}`}
      motion={motion}
      version={version}
    >
      {isLast && (
        <Notice tone="warning" title={`${name} is the only authority.`}>
          Add another first, or nobody could ever change the policy.
        </Notice>
      )}
      {agents.length > 0 && (
        <Field label="New owner of their agents" hint={`They answer for ${listed(agents)}.`}>
          <Select value={owner} onChange={(event) => setOwner(event.target.value)}>
            <option value="">Nobody</option>
            {optionsOf(others)}
          </Select>
        </Field>
      )}
      {short.length > 0 && (
        <Field
          label="New approver in their place"
          hint={`Without one, too few could answer for ${listed(short)}.`}
          error={
            approvers.length === 0 && `Nobody else can answer for ${listed(short)}. First make somebody an approver.`
          }
        >
          <Select value={approver} onChange={(event) => setApprover(event.target.value)}>
            <option value="">Choose somebody</option>
            {optionsOf(approvers)}
          </Select>
        </Field>
      )}
      <QuorumChoice {...{ policy, remedies, chosen, motion }} leaver={id} onChoose={setChosen} />
    </ProposeDialog>
  );
}
