"use client";
import { FileText } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { withQuery } from "../hooks/api.ts";
import { Button } from "../ui/Button.tsx";
import { PeriodFields } from "./PeriodFields.tsx";
import type { Days } from "./quarters.ts";

export function ReportForm({ quarters }: { quarters: (Days & { label: string })[] }): ReactNode {
  const router = useRouter();
  const [days, setDays] = useState<Days>(quarters[0] ?? { from: "", to: "" });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        router.push(withQuery("/evidence/report", { from: days.from, to: days.to }));
      }}
      className="flex flex-col gap-3"
    >
      <PeriodFields quarters={quarters} days={days} onChange={setDays} />
      <p className="text-xs text-muted">
        The rules in force, verdicts, realised violations and how they were settled, motions, stops, reveals, exports
        and invitations. The period&apos;s records are verified as they are counted.
      </p>
      <Button type="submit" icon={FileText} className="self-start">
        Make the report
      </Button>
    </form>
  );
}
