"use client";
import { type ReactNode, useDeferredValue, useMemo, useRef, useState } from "react";
import { mergePolicies, withReinstatedAgents } from "@/lib/authoring/edits.ts";
import { listed } from "@/lib/authoring/meaning/change.ts";
import { policyToYaml } from "@/lib/authoring/yaml/load.ts";
import { parseYamlWithPlaces } from "@/lib/authoring/yaml/places.ts";
import { asksReturn } from "@/lib/core/governance/revocations.ts";
import { describePath } from "@/lib/core/policy/validate/problem.ts";
import type { JsonObject } from "@/lib/core/records/json.ts";
import { applyMergePatch } from "@/lib/core/records/merge-patch.ts";
import type { MotionText } from "@/lib/core/records/motion.ts";
import type { Policy } from "@/lib/core/records/policy.ts";
import type { StepDraft } from "@/lib/services/motions/draft-from-step.ts";
import { useApi } from "../hooks/useApi.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { Notice } from "../ui/Notice.tsx";
import { linesWrittenBy, readEdit, textWith } from "./amendment-draft.ts";
import { DraftFrame } from "./DraftFrame.tsx";
import type { AmendmentDraft } from "./kept-draft.ts";
import { StepRow } from "./StepRow.tsx";
import { YamlEditor, type YamlEditorHandle } from "./YamlEditor.tsx";

function summaryOf({ patch, verdict }: StepDraft): string {
  const isFilled = Object.keys(patch).length > 0;
  if (verdict === "admit" && !isFilled) return "The policy in force already admits this step.";
  if (verdict === "admit") return "The narrowest change that admits it is filled in. Widen it if the need is wider.";
  return isFilled ? "The change filled in is not enough to admit it." : "No narrow change admits this step.";
}

/** The step that an amendment is drafted from, and where the policy objects to it. */
function FalseAlarm({ draft, onShow }: { draft: StepDraft; onShow: (path: string[]) => void }): ReactNode {
  return (
    <Card flush title="Drafted from this step, which it cites" description={summaryOf(draft)}>
      <ul className="divide-y">
        <StepRow step={draft.step} />
        {draft.fixes.map(({ sentence, path }, at) => (
          <li key={at} className="flex items-center gap-3 px-4 py-2">
            <AgentText text={sentence} className="flex-1" />
            {path && (
              <Button size="sm" onClick={() => onShow(path)}>
                Show the line
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}

export interface Base {
  policy: Policy;
  version: number;
}

export interface AmendmentStart {
  start: Base;
  patch: JsonObject;
  words: Partial<MotionText>;
  /** Listed agents that a revocation has cut off. */
  revoked: string[];
  falseAlarm?: StepDraft;
}

interface AmendmentFormProps extends AmendmentStart {
  restored?: AmendmentDraft;
  /** Gets undefined once there is nothing to keep: it is proposed, or reads as it began. */
  onChange: (draft: AmendmentDraft | undefined) => void;
  /** Notices, above the editor. */
  children: ReactNode;
}

function gistOf({ text, returning, title = "", reason = "" }: Omit<AmendmentDraft, "base">): string {
  return JSON.stringify([text, returning, title, reason]);
}

export function AmendmentForm(props: AmendmentFormProps): ReactNode {
  const { start, patch: given, words, revoked, falseAlarm, restored, onChange, children } = props;
  const [first] = useState(() => ({ text: textWith(start.policy, given), lines: linesWrittenBy(start.policy, given) }));
  const untouched = {
    text: first.text,
    returning: revoked.filter((agent) => asksReturn(given, agent)),
    title: words.title,
    reason: words.reason,
  };
  const [state, setState] = useState<AmendmentDraft>(restored ?? { base: start, ...untouched });
  const [conflicts, setConflicts] = useState<string[][]>([]);
  const { base, text, title, reason } = state;
  const returning = state.returning.filter((agent) => revoked.includes(agent));
  const editor = useRef<YamlEditorHandle>(null);
  const settledText = useDeferredValue(text);
  const edit = useMemo(() => readEdit(base.policy, settledText), [base, settledText]);
  const latest = useApi("/api/dashboard/motions/policy", { live: true }).data;
  const newer = [latest, start].find((one) => one && one.version > base.version);

  const patch = edit.patch && withReinstatedAgents(edit.patch, returning);
  const edited = returning.find((agent) => patch && !asksReturn(patch, agent));
  const lacking =
    (newer && "Move your edit to the new version first.") ||
    (edit.problems.length > 0 && "Mend the problems under the editor first.") ||
    (edited && `An amendment that changes ${edited} cannot also bring it back. Propose the change first.`) ||
    (Object.keys(patch ?? {}).length === 0 && "Edit the policy to see what the change would do.");

  function change(fields: Partial<AmendmentDraft>): void {
    const next = { ...state, ...fields };
    setState(next);
    onChange(gistOf(next) === gistOf(untouched) ? undefined : next);
  }

  function rebase(onto: Base, edits: JsonObject): void {
    const mine = applyMergePatch(base.policy, edits) as Policy;
    const merged = mergePolicies({ base: base.policy, mine, theirs: onto.policy });
    change({ base: onto, text: policyToYaml(merged.policy) });
    setConflicts(merged.conflicts);
    if (gistOf(state) === gistOf(untouched)) onChange(undefined);
  }

  function catchUp(lacked: JsonObject): void {
    if (edit.patch) change({ text: textWith(applyMergePatch(base.policy, edit.patch) as Policy, lacked) });
  }

  const draft = patch && !lacking ? ({ kind: "amendment", patch } as const) : undefined;
  const goToPath = (path: string[]): void => editor.current?.goTo(parseYamlWithPlaces(text).placeOf(path).line);
  return (
    <DraftFrame
      draft={draft}
      lacking={lacking || ""}
      words={{ ...words, title, reason }}
      version={base.version}
      onWords={change}
      onCatchUp={catchUp}
      onProposed={() => onChange(undefined)}
    >
      {children}
      {newer && (
        <Notice
          tone="warning"
          title={`The policy is now at version ${newer.version}`}
          action={
            <Button disabled={!edit.patch} onClick={() => edit.patch && rebase(newer, edit.patch)}>
              Move my edit onto it
            </Button>
          }
        >
          You started from version {base.version}. Moving keeps both your edit and what was ratified since.
          {!edit.patch && " Mend the problems under the editor first."}
        </Notice>
      )}
      {conflicts.length > 0 && (
        <Notice tone="warning" title="Your edit overwrites a later change">
          {listed(conflicts.map(describePath))} also changed since you started. Yours now stands there, so read the
          diff.
        </Notice>
      )}
      {falseAlarm && <FalseAlarm draft={falseAlarm} onShow={goToPath} />}
      <YamlEditor
        ref={editor}
        label="The policy, as YAML"
        value={text}
        onChange={(typed) => change({ text: typed })}
        problems={edit.problems}
        marked={text === first.text ? first.lines : []}
      />
      {revoked.map((agent) => (
        <label key={agent} className="flex min-h-6 items-center gap-2">
          <input
            type="checkbox"
            className="size-4 accent-accent"
            checked={returning.includes(agent)}
            onChange={({ target }) =>
              change({ returning: target.checked ? [...returning, agent] : returning.filter((id) => id !== agent) })
            }
          />
          <span className="wrap-anywhere">Bring back the revoked agent {agent}</span>
        </label>
      ))}
    </DraftFrame>
  );
}
