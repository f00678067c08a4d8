"use client";
import { type ReactNode, useDeferredValue, useMemo, useRef, useState } from "react";
import { asksReturn } from "@/lib/core/governance/revocations.ts";
import { parseYamlWithPlaces } from "@/lib/authoring/yaml/places.ts";
import type { JsonObject } from "@/lib/core/records/json.ts";
import type { MotionText } from "@/lib/core/records/motion.ts";
import type { Policy } from "@/lib/core/records/policy.ts";
import type { StepDraft } from "@/lib/services/motions/draft-from-step.ts";
import { useApi } from "../hooks/useApi.ts";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { linesWrittenBy, readEdit, textWith, withReturns } from "./amendment-draft.ts";
import { DraftFrame } from "./DraftFrame.tsx";
import { FalseAlarm } from "./FalseAlarm.tsx";
import { YamlEditor, type YamlEditorHandle } from "./YamlEditor.tsx";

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

  const patch = edit.patch && withReturns(edit.patch, returning);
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
