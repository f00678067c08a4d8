"use client";
import { type ReactNode, useId, useState } from "react";
import type { MotionText, RevocationTarget } from "@/lib/core/records/motion.ts";
import { ID_PATTERN } from "@/lib/core/records/names.ts";
import type { Policy } from "@/lib/core/records/policy.ts";
import { nameOfTarget } from "@/lib/services/motions/describe-stop.ts";
import type { StepDraft } from "@/lib/services/motions/draft-from-step.ts";
import { Card } from "../ui/Card.tsx";
import { Field, Input, Select } from "../ui/Field.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { patchInLink } from "./amendment-draft.ts";
import type { Base } from "./AmendmentForm.tsx";
import { DraftFrame } from "./DraftFrame.tsx";
import { KeptAmendment } from "./KeptAmendment.tsx";
import { fitTitle } from "./titles.ts";

const SUBJECTS = { agent: "An agent", grant: "One grant", rule: "A rule", all: "Every agent and grant" };
type Subject = keyof typeof SUBJECTS;
type Names = Record<"agent" | "rule" | "trajectory" | "grant", string>;

function targetOf(subject: Subject, { agent, rule, trajectory, grant }: Names): RevocationTarget | undefined {
  if (subject === "all") return { all: true };
  const target = { agent: { agent }, rule: { rule }, grant: { trajectory, grant } }[subject];
  return Object.values(target).every((id) => ID_PATTERN.test(id)) ? target : undefined;
}

interface IdFieldProps {
  label: string;
  hint?: string;
  value: string;
  onChange: (id: string) => void;
  known?: string[];
}

function IdField({ label, hint, value, onChange, known }: IdFieldProps): ReactNode {
  const list = useId();
  return (
    <Field label={label} hint={hint} error={value !== "" && !ID_PATTERN.test(value) && "That is not an id."}>
      <Input
        list={known && list}
        value={value}
        onChange={(event) => onChange(event.target.value.trim())}
        autoCapitalize="off"
        spellCheck={false}
        className="font-mono"
      />
      {known && (
        <datalist id={list}>
          {known.map((id) => (
            <option key={id} value={id} />
          ))}
        </datalist>
      )}
    </Field>
  );
}

function RevocationForm(props: { policy: Policy; agents: string[]; words: Partial<MotionText> }): ReactNode {
  const { policy, agents, words } = props;
  const [subject, setSubject] = useState<Subject>("agent");
  const [names, setNames] = useState<Names>({ agent: "", rule: "", trajectory: "", grant: "" });
  const bound = (name: keyof Names): Pick<IdFieldProps, "value" | "onChange"> => ({
    value: names[name],
    onChange: (id) => setNames({ ...names, [name]: id }),
  });
  const isUnlisted = names.agent !== "" && !agents.includes(names.agent);
  const target = targetOf(subject, names);
  return (
    <DraftFrame
      draft={target && { kind: "revocation", target }}
      lacking="Name what to revoke."
      words={words}
      suggestedTitle={target && `Revoke ${nameOfTarget(target)}`}
    >
      <Card>
        <div className="flex flex-col gap-4">
          <Field label="What to revoke">
            <Select value={subject} onChange={(event) => setSubject(event.target.value as Subject)}>
              {Object.entries(SUBJECTS).map(([id, label]) => (
                <option key={id} value={id}>
                  {label}
                </option>
              ))}
            </Select>
          </Field>
          {subject === "agent" && (
            <IdField
              label="Agent"
              known={agents}
              hint={isUnlisted ? "No such agent is listed or enrolled. That is right only for a delegate." : undefined}
              {...bound("agent")}
            />
          )}
          {subject === "rule" && <IdField label="Rule" known={Object.keys(policy.rules ?? {})} {...bound("rule")} />}
          {subject === "grant" && (
            <>
              <IdField label="Trajectory" {...bound("trajectory")} />
              <IdField label="Grant" hint="The id of the task or delegate step that made it." {...bound("grant")} />
            </>
          )}
        </div>
      </Card>
    </DraftFrame>
  );
}

function ErasureForm({ start, words }: { start: string; words: Partial<MotionText> }): ReactNode {
  const [trajectory, setTrajectory] = useState(start);
  const draft = ID_PATTERN.test(trajectory) ? ({ kind: "erasure", trajectory } as const) : undefined;
  return (
    <DraftFrame
      draft={draft}
      lacking="Name the trajectory to erase."
      words={words}
      suggestedTitle={draft && `Erase the content of ${trajectory}`}
    >
      <Card>
        <IdField
          label="Trajectory"
          hint="The motion's own title and reason are kept, so name no person in them. To erase all of one person's trajectories, start from Subjects."
          value={trajectory}
          onChange={setTrajectory}
        />
      </Card>
    </DraftFrame>
  );
}

const TABS = [
  { id: "amendment", label: "Amend the policy" },
  { id: "revocation", label: "Revoke" },
  { id: "erasure", label: "Erase" },
] as const;

export type Prefill = Partial<Record<"kind" | "patch" | "title" | "reason" | "erase" | "step" | "starter", string>>;

interface NewMotionProps {
  base: Base;
  agents: string[];
  revoked: string[];
  prefill: Prefill;
  falseAlarm?: StepDraft;
  /** Whose draft it is, and which link began it. */
  keeping: { owner: string; query: string };
}

function wordsFor({ step }: StepDraft): MotionText {
  return {
    title: fitTitle(`Let ${step.agent} ${step.effect}`),
    reason: `The verdict on step ${step.id} of ${step.trajectory} was a false alarm.`,
    cites: [{ trajectory: step.trajectory, step: step.id }],
  };
}

export function NewMotion({ base, agents, revoked, prefill, falseAlarm, keeping }: NewMotionProps): ReactNode {
  const first = TABS.find(({ id }) => id === (prefill.erase ? "erasure" : prefill.kind))?.id ?? "amendment";
  const [kind, setKind] = useState(first);
  const { patch, problem } = patchInLink(prefill.patch);
  const drafted = falseAlarm && wordsFor(falseAlarm);
  const words = { ...drafted, title: prefill.title ?? drafted?.title, reason: prefill.reason ?? drafted?.reason };
  const wordsOf = (tab: string): Partial<MotionText> => (tab === first ? words : {});
  return (
    <>
      <PageHeader breadcrumbs={[{ label: "Motions", href: "/motions" }]} title="New motion" />
      {problem && (
        <Notice tone="danger" title="The patch in this link could not be read">
          {problem}
        </Notice>
      )}
      {prefill.step && !falseAlarm && <Notice tone="danger">The ledger has no step at the index in this link.</Notice>}
      {prefill.starter && <Notice>This policy has no rule of the earlier starter left to replace.</Notice>}
      <Tabs label="Kind of motion" tabs={TABS} value={kind} onChange={setKind}>
        {/* All three stay mounted, so that a look at another tab loses no edit. */}
        <div hidden={kind !== "amendment"}>
          <KeptAmendment
            {...keeping}
            start={base}
            patch={prefill.patch ? patch : (falseAlarm?.patch ?? {})}
            words={wordsOf("amendment")}
            revoked={revoked}
            falseAlarm={falseAlarm}
          />
        </div>
        <div hidden={kind !== "revocation"}>
          <RevocationForm policy={base.policy} agents={agents} words={wordsOf("revocation")} />
        </div>
        <div hidden={kind !== "erasure"}>
          <ErasureForm start={prefill.erase ?? ""} words={wordsOf("erasure")} />
        </div>
      </Tabs>
    </>
  );
}
