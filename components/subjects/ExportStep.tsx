"use client";
import { useMutation } from "@tanstack/react-query";
import { Braces, FileText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { saveFile } from "../hooks/api.ts";
import { useRefreshAfter } from "../hooks/useApi.ts";
import { ActionError } from "../ui/ActionError.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import type { Found } from "./found.ts";

export function ExportStep({ found }: { found?: Found }): ReactNode {
  const labels = found?.review.labels ?? [];
  const [withhold, setWithhold] = useState(labels.flatMap(({ name, isWithheld }) => (isWithheld ? name : [])));
  const refresh = useRefreshAfter("/api/dashboard/subjects/export");
  const save = useMutation({
    onSettled: refresh,
    mutationFn: (format: "html" | "json") =>
      saveFile("POST", "/api/dashboard/subjects/export", {
        body: { subject: found?.subject, reason: found?.reason, format, withhold },
      }),
  });
  const button = (format: "html" | "json"): Parameters<typeof Button>[0] => ({
    disabled: !found || save.isPending,
    busy: save.isPending && save.variables === format,
    onClick: () => save.mutate(format),
  });
  return (
    <Card title="2. Export their data" description="The export is recorded with the same reason.">
      <div className="flex h-full flex-col gap-3">
        <p className="text-muted">
          One file with every step in plain words, and labelled values in the clear. Read it before you send it: it may
          also speak of other people.
        </p>
        {labels.length > 0 && (
          <fieldset className="flex flex-wrap gap-x-4 gap-y-1">
            <legend className="mb-1 text-xs font-medium">Keep masked</legend>
            {labels.map(({ name }) => (
              <label key={name} className="flex min-h-6 items-center gap-1.5 wrap-anywhere">
                <input
                  type="checkbox"
                  className="accent-accent"
                  checked={withhold.includes(name)}
                  onChange={({ target }) =>
                    setWithhold(target.checked ? [...withhold, name] : withhold.filter((other) => other !== name))
                  }
                />
                {name}
              </label>
            ))}
          </fieldset>
        )}
        <ActionError error={save.error} />
        {save.data && (
          <p role="status" className="text-xs text-muted">
            Downloaded {save.data}.
          </p>
        )}
        <div className="mt-auto flex flex-wrap items-center gap-2">
          <Button icon={FileText} {...button("html")}>
            Download to read
          </Button>
          <Button icon={Braces} {...button("json")}>
            Download as JSON
          </Button>
        </div>
      </div>
    </Card>
  );
}
