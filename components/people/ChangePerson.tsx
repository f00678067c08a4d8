"use client";
import { type ReactNode, useState } from "react";
import { listed } from "@/lib/authoring/meaning/change.ts";
import { own } from "@/lib/core/records/json.ts";
import { nameOf } from "@/lib/services/people/names.ts";
import { readKey } from "../authority/changes.ts";
import { KeyField } from "../authority/KeyField.tsx";
import { ProposeDialog } from "../motions/ProposeDialog.tsx";
import { Field, Input } from "../ui/Field.tsx";
import { Notice } from "../ui/Notice.tsx";
import { AccessFields } from "./AccessFields.tsx";
import { changePerson, detailsOf, dutiesOf, lackOf, remediesFor } from "./drafts.ts";
import { QuorumChoice } from "./QuorumChoice.tsx";
import type { PersonDialogProps } from "./WithPolicy.tsx";

export function ChangePerson({ id, policy, version, onClose }: PersonDialogProps): ReactNode {
  const before = detailsOf(policy, id);
  const [details, setDetails] = useState(before);
  const [pasted, setPasted] = useState("");
  const [chosen, setChosen] = useState(0);
  const [now] = useState(Date.now);
  const [name, votes] = [nameOf(policy, id), own(policy.authorities, id) !== undefined];
  const stepsDown = votes && details.access !== "authority";
  const needsKey = !votes && details.access === "authority" && !own(policy.people, id)?.keys?.length;
  const remedies = stepsDown ? remediesFor(policy, id) : [];
  const key = needsKey ? readKey(pasted).key : undefined;
  const motion = lackOf(details, before)
    ? undefined
    : changePerson(policy, id, { details, key, remedy: remedies[chosen] });
  const answers = details.access === "authority" || (details.access === "approver" && details.until === "");
  const short = motion && !answers ? dutiesOf(policy, id).short : [];
  return (
    <ProposeDialog open onClose={onClose} title={`Change ${name}`} motion={motion} version={version}>
      <Field label="Name">
        <Input
          autoComplete="off"
          value={details.name}
          onChange={(event) => setDetails({ ...details, name: event.target.value })}
        />
      </Field>
      <AccessFields details={details} before={before} onChange={setDetails} />
      {motion && details.access !== "authority" && Date.parse(details.until) <= now && (
        <Notice tone="warning">That end date has come, so {name} will have no access once this is ratified.</Notice>
      )}
      {short.length > 0 && (
        <Notice tone="warning" title={`Without ${name}, too few approvers could answer for ${listed(short)}.`}>
          Nobody else takes their place, not even an authority. Name another under approvers in the policy.
        </Notice>
      )}
      {needsKey && <KeyField value={pasted} onChange={setPasted} person={{ id, name }} />}
      {stepsDown && <QuorumChoice {...{ policy, remedies, chosen, motion }} leaver={id} onChoose={setChosen} />}
    </ProposeDialog>
  );
}
