"use client";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useQueryStates } from "nuqs";
import { type ReactNode, useState } from "react";
import type { Viewer } from "@/lib/server/auth/viewer.ts";
import { getApi, withQuery } from "../hooks/api.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useViewer } from "../hooks/useViewer.ts";
import { ActionError } from "../ui/ActionError.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { CopyButton } from "../ui/CopyButton.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Field, Input, Select } from "../ui/Field.tsx";
import { checkpointInFile } from "../verifier/saved-text.ts";
import { SavedTextField } from "../verifier/SavedTextField.tsx";
import { PeriodFields } from "./PeriodFields.tsx";
import type { Days, Preset } from "./quarters.ts";

const ROUTE = "/api/dashboard/evidence/export";

const FORMATS = {
  bundle: {
    label: "Evidence bundle",
    hint: "Signed records that anyone can verify.",
    content: "What agents and people wrote, unmasked and with its salts. It may hold labelled values.",
  },
  steps: {
    label: "Steps (CSV)",
    hint: "A row for each step, with its disposition.",
    content: "Each step's action, with its labelled values masked.",
  },
  dispositions: { label: "Dispositions (CSV)", hint: "Who settled which step, and how.", content: undefined },
};
type Format = keyof typeof FORMATS;

interface ExportCardProps {
  presets: Preset[];
  onStart: () => void;
}

/** What a limited person's bundle holds beyond what they see, and what it lacks. */
function BundleLimits({ limits: { teams, period } }: { limits: NonNullable<Viewer["limits"]> }): ReactNode {
  return (
    <p className="text-xs text-muted">
      So that it verifies, a bundle carries the whole history of the policy and its votes
      {teams && ", which names every team's agents"}.
      {period &&
        ` It also carries the earlier records of each trajectory in it${teams ? "" : " and of oversight"}, and no step from after your period.`}
      {teams &&
        " It leaves out dispositions, and each trajectory that rests on another team's agent: the CSV has your teams' part of those."}
    </p>
  );
}

function AskForContent({ extent }: { extent: Record<string, string> }): ReactNode {
  const link = window.location.origin + withQuery("/evidence", { ...extent, content: "on" });
  return (
    <Notice
      title="Your bundle holds records, but no content."
      action={
        <span className="flex items-center gap-1 text-xs text-muted">
          Link for an authority <CopyButton value={link} label="Copy the link for an authority" />
        </span>
      }
    >
      Paths and hosts are as recorded. Steps (CSV) has the text, masked. For unmasked values, send an authority this
      form&apos;s link and your reason.
    </Notice>
  );
}

export function ExportCard({ presets, onStart }: ExportCardProps): ReactNode {
  const { can, limits } = useViewer();
  const [linked] = useQueryStates({ trajectory: TEXT, from: TEXT, to: TEXT, content: TEXT });
  const hasDates = Boolean(linked.from || linked.to);
  const [format, setFormat] = useState<Format>("bundle");
  const [extent, setExtent] = useState(
    linked.trajectory ? "trajectory" : hasDates || limits?.period ? "period" : "everything",
  );
  const [trajectory, setTrajectory] = useState(linked.trajectory);
  const [hasContent, setHasContent] = useState(linked.content === "on");
  const [days, setDays] = useState<Days>(hasDates ? { from: linked.from, to: linked.to } : presets[0]!);
  const [since, setSince] = useState("");
  const { hint, content } = FORMATS[format];
  const mayNotUnmask = format === "bundle" && !can.review;
  const chosen = extent === "trajectory" ? { trajectory } : extent === "period" ? { from: days.from, to: days.to } : {};
  const start = useMutation({
    async mutationFn(form: HTMLFormElement): Promise<void> {
      const fields = Object.fromEntries(new FormData(form)) as Record<string, string>;
      // A proxy may log the address, so the check is told only that there is a reason.
      await getApi(ROUTE, { query: { ...fields, reason: fields.reason?.trim() && "given" } });
      form.submit();
    },
    onSuccess: onStart,
  });

  return (
    <Card title="Export" description="Each export is recorded on the ledger, with your name.">
      <form
        method="post"
        action={ROUTE}
        onChange={() => start.reset()}
        onSubmit={(event) => {
          event.preventDefault();
          start.mutate(event.currentTarget);
        }}
        className="flex flex-col gap-3"
      >
        <div className="grid gap-3 sm:grid-cols-2">
          <Field label="Format" hint={hint}>
            <Select
              name="format"
              value={format}
              onChange={({ target }) => {
                setFormat(target.value as Format);
                // Masked content must not be carried over as unmasked.
                setHasContent(false);
              }}
            >
              {Object.entries(FORMATS).map(([value, { label }]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </Select>
          </Field>
          <Field label="Extent">
            <Select value={extent} onChange={({ target }) => setExtent(target.value)}>
              {!limits?.period && <option value="everything">{limits ? "All of your teams'" : "Everything"}</option>}
              <option value="period">A period</option>
              <option value="trajectory">One trajectory</option>
            </Select>
          </Field>
        </div>
        {extent === "period" && <PeriodFields presets={presets} days={days} onChange={setDays} />}
        {extent === "trajectory" && (
          <Field label="Trajectory id">
            <Input
              name="trajectory"
              required
              value={trajectory}
              onChange={({ target }) => setTrajectory(target.value)}
              spellCheck={false}
              className="font-mono"
            />
          </Field>
        )}
        {format === "bundle" && (extent !== "everything" || limits) && (
          <details>
            <summary className="w-fit py-1 font-medium">Prove that it extends a checkpoint</summary>
            <input type="hidden" name="since" value={since.trim()} />
            <SavedTextField
              label="The auditor's checkpoint"
              hint="A partial bundle needs this proof to be checked against it."
              value={since}
              onChange={setSince}
              read={checkpointInFile}
            />
          </details>
        )}
        {format === "bundle" && limits && <BundleLimits limits={limits} />}
        {mayNotUnmask && <AskForContent extent={chosen as Record<string, string>} />}
        {content && !mayNotUnmask && (
          <label className="flex w-fit items-start gap-2">
            <input
              type="checkbox"
              name="content"
              checked={hasContent}
              onChange={({ target }) => setHasContent(target.checked)}
              className="mt-0.5 size-4 shrink-0"
            />
            <span>
              Include content <span className="block text-xs text-muted">{content}</span>
            </span>
          </label>
        )}
        {format === "bundle" && hasContent && !mayNotUnmask && (
          <Field label="Reason" hint="It is recorded with the export, and others can read it. Quote no personal data.">
            <Input name="reason" required maxLength={2000} autoComplete="off" />
          </Field>
        )}
        <ActionError error={start.error} />
        <div className="flex flex-wrap items-center gap-3">
          <Button type="submit" variant="primary" icon={Download} busy={start.isPending}>
            Export
          </Button>
          <span role="status" className="text-xs text-muted">
            {start.isSuccess && "Your browser is saving the file."}
          </span>
        </div>
      </form>
    </Card>
  );
}
