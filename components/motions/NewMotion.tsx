"use client";
import { type ReactNode, useState } from "react";
import type { MotionText } from "@/lib/core/records/motion.ts";
import type { StepDraft } from "@/lib/services/motions/draft-from-step.ts";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { patchInLink } from "./amendment-draft.ts";
import { AmendmentForm, type Base } from "./AmendmentForm.tsx";
import { ErasureForm, RevocationForm } from "./RevocationForms.tsx";
import { fitTitle } from "./titles.ts";

const TABS = [
  { id: "amendment", label: "Amend the policy" },
  { id: "revocation", label: "Revoke" },
  { id: "erasure", label: "Erase" },
] as const;

export type Prefill = Partial<Record<"kind" | "patch" | "title" | "reason" | "erase" | "step", string>>;

interface NewMotionProps {
  base: Base;
  revoked: string[];
  prefill: Prefill;
  falseAlarm?: StepDraft;
}

function wordsFor({ step }: StepDraft): MotionText {
  return {
    title: fitTitle(`Let ${step.agent} ${step.effect}`),
    reason: `The verdict on step ${step.id} of ${step.trajectory} was a false alarm.`,
    cites: [{ trajectory: step.trajectory, step: step.id }],
  };
}

export function NewMotion({ base, revoked, prefill, falseAlarm }: NewMotionProps): ReactNode {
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
      <Tabs label="Kind of motion" tabs={TABS} value={kind} onChange={setKind}>
        {/* All three stay mounted, so that a look at another tab loses no edit. */}
        <div hidden={kind !== "amendment"}>
          <AmendmentForm
            start={base}
            patch={prefill.patch ? patch : (falseAlarm?.patch ?? {})}
            words={wordsOf("amendment")}
            revoked={revoked}
            falseAlarm={falseAlarm}
          />
        </div>
        <div hidden={kind !== "revocation"}>
          <RevocationForm policy={base.policy} words={wordsOf("revocation")} />
        </div>
        <div hidden={kind !== "erasure"}>
          <ErasureForm start={prefill.erase ?? ""} words={wordsOf("erasure")} />
        </div>
      </Tabs>
    </>
  );
}
