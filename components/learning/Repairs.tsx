"use client";
import { Wrench } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import type { RepairList } from "@/lib/services/learning/list-repairs.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { Card } from "../ui/Card.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Section } from "../ui/Section.tsx";
import { RepairDetail } from "./RepairDetail.tsx";

const KINDS = {
  lost_boundary: "Lost boundary",
  false_alarms: "False alarms",
  granted_exceptions: "Always granted",
  wide_role: "Wide role",
  idle_rule: "Never fires",
};

function Suggestions({ repairs, version, behind }: RepairList): ReactNode {
  const [wanted, select] = useQueryState("repair", TEXT);
  const selected = repairs.find(({ id }) => id === wanted) ?? repairs[0];
  if (behind > 0)
    return (
      <Notice title="Still reading the ledger.">
        Suggestions wait for the newest {plural(behind, "record")}. Come back in a moment.
      </Notice>
    );
  if (!selected) {
    return (
      <Card>
        <EmptyState icon={Wrench} title="Nothing to suggest">
          Holdfast looks for roles far wider than their use, exceptions that are always granted, repeated false alarms,
          rules that never fire and boundaries that keep getting lost. It speaks once the evidence is there.
        </EmptyState>
      </Card>
    );
  }
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[17rem_minmax(0,1fr)]">
      <Card flush className="lg:sticky lg:top-4">
        <ul aria-label="Suggested repairs" className="divide-y">
          {repairs.map(({ id, kind, title, motion }) => (
            <li key={id}>
              <button
                type="button"
                aria-current={id === selected.id || undefined}
                onClick={() => select(id)}
                className="block w-full px-4 py-2.5 text-left -outline-offset-2 hover:bg-subtle aria-[current]:bg-accent-soft"
              >
                <span className="block text-xs text-muted">
                  {KINDS[kind]}
                  {motion && ` · proposed as ${motion}`}
                </span>
                <span className="font-medium wrap-anywhere">{title}</span>
              </button>
            </li>
          ))}
        </ul>
      </Card>
      <RepairDetail key={selected.id} repair={selected} version={version} />
    </div>
  );
}

export function Repairs(): ReactNode {
  // Not polled: finding repairs reads thousands of steps, and they change over days.
  const query = useApi("/api/dashboard/learning/repairs");
  const read = query.data?.stepsRead
    ? `Drawn from ${plural(query.data.stepsRead, "step")}, and from votes and reviews. `
    : "";
  return (
    <Section
      id="repairs"
      title="Suggested repairs"
      description={`${read}Nothing changes by itself: each becomes an ordinary motion.`}
    >
      <QueryState query={query}>{(list) => <Suggestions {...list} />}</QueryState>
    </Section>
  );
}
