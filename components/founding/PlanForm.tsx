"use client";
import { Plus, X } from "lucide-react";
import { type ReactNode, type SubmitEvent, useDeferredValue, useMemo, useState } from "react";
import { listed } from "@/lib/authoring/meaning/change.ts";
import type { FounderView } from "@/lib/server/founding/view.ts";
import { MOST_FOUNDERS, type Plan, problemsOf } from "@/lib/services/admin/founding/check-plan.ts";
import { YamlEditor } from "../motions/YamlEditor.tsx";
import { AuthLayout } from "../shell/AuthLayout.tsx";
import { ActionError } from "../ui/ActionError.tsx";
import { Button } from "../ui/Button.tsx";
import { Field, Input, Select } from "../ui/Field.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Section } from "../ui/Section.tsx";
import { describeVoting, idFromName, votingFor } from "./founders.ts";
import { useFoundingAction } from "./useFounding.ts";

/** `formerId` ties a row to its saved founder, whose key and link it keeps however it is renamed. */
type Row = Plan["founders"][number] & { formerId?: string };
type PlanDraft = Omit<Plan, "founders"> & { founders: Row[] };

const NOBODY: Row = { id: "", name: "" };

export function PlanForm({
  plan: saved,
  seats,
  starter = "",
  onDone,
}: {
  plan?: Plan;
  seats: FounderView[];
  starter?: string;
  onDone: () => void;
}): ReactNode {
  const [plan, setPlan] = useState<PlanDraft>(
    saved
      ? { ...saved, founders: saved.founders.map((one) => ({ ...one, formerId: one.id })) }
      : { founders: [NOBODY], ...votingFor(1), policyText: starter },
  );
  const settled = useDeferredValue(plan);
  const problems = useMemo(() => problemsOf(settled), [settled]);
  const save = useFoundingAction();
  const change = (changes: Partial<PlanDraft>): void => setPlan({ ...plan, ...changes });
  const { sentence, isAlone } = describeVoting(plan, plan.founders.length);
  const blocker = problems.people[0] ?? (problems.policy.length > 0 ? "Mend the policy's problems first." : undefined);
  const dropped = seats.filter(({ id, key }) => key && !plan.founders.some(({ formerId }) => formerId === id));

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const founders = plan.founders.map(({ id, name }) => ({ id, name }));
    const formerIds = plan.founders.map(({ formerId }) => formerId ?? null);
    save.mutate({ act: "plan", plan: { ...plan, founders }, formerIds }, { onSuccess: onDone });
  }

  return (
    <AuthLayout
      wide
      title="Found a ledger"
      description="Name the people who govern this gate, and the first rules. Afterwards, only their signed votes change either."
    >
      <form onSubmit={submit} className="flex flex-col gap-6">
        <Section
          title="Authorities"
          description="They vote. Names stay on the ledger for ever, so use no e-mail address."
        >
          <Founders
            founders={plan.founders}
            seats={seats}
            onChange={(founders) =>
              change({ founders, ...(founders.length !== plan.founders.length && votingFor(founders.length)) })
            }
          />
          {dropped.length > 0 && (
            <Notice tone="warning">
              Saving removes {listed(dropped.map(({ name }) => name))}, with the key that they enrolled. Cancel to keep
              it.
            </Notice>
          )}
        </Section>
        <Section title="Quorum">
          <div className="flex flex-wrap items-end gap-x-6 gap-y-3">
            <Field label="Approvals needed">
              <Select value={plan.quorum} onChange={(event) => change({ quorum: Number(event.target.value) })}>
                {plan.founders.map((_, at) => (
                  <option key={at} value={at + 1}>
                    {at + 1} of {plan.founders.length}
                  </option>
                ))}
              </Select>
            </Field>
            <label className="flex h-8 items-center gap-2">
              <input
                type="checkbox"
                className="size-4 accent-accent"
                checked={plan.selfApproval}
                onChange={(event) => change({ selfApproval: event.target.checked })}
              />
              Self-approval: a proposer may vote
            </label>
          </div>
          <Notice tone={isAlone ? "warning" : "info"}>{sentence}</Notice>
        </Section>
        <Section
          title="Policy"
          description="Edit this, or paste your own. The authorities and quorum above replace any in the text. An empty policy allows nothing."
        >
          <YamlEditor
            label="The founding policy, as YAML"
            value={plan.policyText}
            onChange={(policyText) => change({ policyText })}
            problems={problems.policy}
          />
        </Section>
        <ActionError error={save.error} />
        <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
          <Button type="submit" variant="primary" size="lg" disabled={blocker !== undefined} busy={save.isPending}>
            {saved ? "Save the plan" : "Continue to keys"}
          </Button>
          {saved && (
            <Button size="lg" disabled={save.isPending} onClick={onDone}>
              Cancel
            </Button>
          )}
          <span role="status" className="text-xs text-muted">
            {blocker ?? "Nothing is written to the ledger yet."}
          </span>
        </div>
      </form>
    </AuthLayout>
  );
}

function Founders({
  founders,
  seats,
  onChange,
}: {
  founders: Row[];
  seats: FounderView[];
  onChange: (all: Row[]) => void;
}): ReactNode {
  return (
    <>
      {founders.map(({ id, name, formerId }, at) => {
        const seat = seats.find((one) => one.id === formerId);
        const rename = (to: string): void =>
          onChange(
            founders.with(at, { formerId, name: to, id: !seat && id === idFromName(name) ? idFromName(to) : id }),
          );
        return (
          <div
            key={at}
            role="group"
            aria-label={`Authority ${at + 1}`}
            className="flex flex-wrap items-end gap-x-2 gap-y-1"
          >
            <Field label="Name" className="flex-3">
              <Input required maxLength={256} value={name} onChange={(event) => rename(event.target.value)} />
            </Field>
            <Field label="Sign-in id" className="flex-2">
              <Input
                required
                autoCapitalize="off"
                className="font-mono"
                value={id}
                onChange={(event) => onChange(founders.with(at, { formerId, name, id: event.target.value.trim() }))}
              />
            </Field>
            <Button
              variant="ghost"
              icon={X}
              aria-label="Remove"
              disabled={founders.length === 1}
              onClick={() => onChange(founders.toSpliced(at, 1))}
            />
            {seat && (seat.id !== id || seat.name !== name) && (
              <p className="w-full text-xs wrap-anywhere text-muted">
                Keeps the {seat.key ? "key and link" : "link"} of <bdi>{seat.name}</bdi>. For another person, remove
                this row and add one.
              </p>
            )}
          </div>
        );
      })}
      <Button
        icon={Plus}
        className="self-start"
        disabled={founders.length >= MOST_FOUNDERS}
        onClick={() => onChange([...founders, NOBODY])}
      >
        Add an authority
      </Button>
    </>
  );
}
