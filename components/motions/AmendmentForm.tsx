"use client";
import { type ReactNode, useDeferredValue, useMemo, useRef, useState } from "react";
import { withReinstatedAgents } from "@/lib/authoring/edits.ts";
import { parseYamlWithPlaces } from "@/lib/authoring/yaml/places.ts";
import { asksReturn } from "@/lib/core/governance/revocations.ts";
import type { JsonObject } from "@/lib/core/records/json.ts";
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

interface AmendmentFormProps {
  start: Base;
  patch: JsonObject;
  words: Partial<MotionText>;
  /** Listed agents that a revocation has cut off. */
  revoked: string[];
  falseAlarm?: StepDraft;
}

export function AmendmentForm({ start, patch: given, words, revoked, falseAlarm }: AmendmentFormProps): ReactNode {
  const [base, setBase] = useState(start);
  const [first] = useState(() => ({ text: textWith(start.policy, given), lines: linesWrittenBy(start.policy, given) }));
  const [text, setText] = useState(first.text);
  const [returning, setReturning] = useState(revoked.filter((agent) => asksReturn(given, agent)));
  const editor = useRef<YamlEditorHandle>(null);
  const settledText = useDeferredValue(text);
  const edit = useMemo(() => readEdit(base.policy, settledText), [base, settledText]);
  const latest = useApi("/api/dashboard/motions/policy", { live: true }).data;
  const newer = latest && latest.version > base.version ? latest : undefined;

  const patch = edit.patch && withReinstatedAgents(edit.patch, returning);
  const edited = returning.find((agent) => patch && !asksReturn(patch, agent));
  const lacking =
    (newer && "Move your edit to the new version first.") ||
    (edit.problems.length > 0 && "Mend the problems under the editor first.") ||
    (edited && `An amendment that changes ${edited} cannot also bring it back. Propose the change first.`) ||
    (Object.keys(patch ?? {}).length === 0 && "Edit the policy to see what the change would do.");

  function rebase(onto: Base, change: JsonObject): void {
    setBase(onto);
    setText(textWith(onto.policy, change));
  }

  const draft = patch && !lacking ? ({ kind: "amendment", patch } as const) : undefined;
  const goToPath = (path: string[]): void => editor.current?.goTo(parseYamlWithPlaces(text).placeOf(path).line);
  return (
    <DraftFrame draft={draft} lacking={lacking || ""} words={words} version={base.version}>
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
          You started from version {base.version}. A list that you edited replaces the newer one whole, so read the diff
          again afterwards.
        </Notice>
      )}
      {falseAlarm && <FalseAlarm draft={falseAlarm} onShow={goToPath} />}
      <YamlEditor
        ref={editor}
        label="The policy, as YAML"
        value={text}
        onChange={setText}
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
              setReturning(target.checked ? [...returning, agent] : returning.filter((id) => id !== agent))
            }
          />
          <span className="wrap-anywhere">Bring back the revoked agent {agent}</span>
        </label>
      ))}
    </DraftFrame>
  );
}
