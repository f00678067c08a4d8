"use client";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { getApi } from "../hooks/api.ts";
import { ActionError } from "../ui/ActionError.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { Field, Input, Select } from "../ui/Field.tsx";
import { checkpointInFile } from "../verifier/saved-text.ts";
import { SavedTextField } from "../verifier/SavedTextField.tsx";
import { PeriodFields } from "./PeriodFields.tsx";
import type { Days } from "./quarters.ts";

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
  quarters: (Days & { label: string })[];
  onStart: () => void;
}

export function ExportCard({ quarters, onStart }: ExportCardProps): ReactNode {
  const [linked] = useQueryState("trajectory");
  const [format, setFormat] = useState<Format>("bundle");
  const [extent, setExtent] = useState(linked ? "trajectory" : "everything");
  const [days, setDays] = useState<Days>(quarters[0] ?? { from: "", to: "" });
  const [since, setSince] = useState("");
  const { hint, content } = FORMATS[format];
  const start = useMutation({
    async mutationFn(form: HTMLFormElement): Promise<void> {
      await getApi(ROUTE, { query: Object.fromEntries(new FormData(form)) as Record<string, string> });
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
            <Select name="format" value={format} onChange={({ target }) => setFormat(target.value as Format)}>
              {Object.entries(FORMATS).map(([value, { label }]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </Select>
          </Field>
          <Field label="Extent">
            <Select value={extent} onChange={({ target }) => setExtent(target.value)}>
              <option value="everything">Everything</option>
              <option value="period">A period</option>
              <option value="trajectory">One trajectory</option>
            </Select>
          </Field>
        </div>
        {extent === "period" && <PeriodFields quarters={quarters} days={days} onChange={setDays} />}
        {extent === "trajectory" && (
          <Field label="Trajectory id">
            <Input name="trajectory" required defaultValue={linked ?? ""} spellCheck={false} className="font-mono" />
          </Field>
        )}
        {format === "bundle" && extent !== "everything" && (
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
        {content && (
          // The key clears the tick, so that masked content is not carried over as unmasked.
          <label key={format} className="flex w-fit items-start gap-2">
            <input type="checkbox" name="content" className="mt-0.5 size-4 shrink-0" />
            <span>
              Include content <span className="block text-xs text-muted">{content}</span>
            </span>
          </label>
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
