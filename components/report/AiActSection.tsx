import type { ReactNode } from "react";
import { Section } from "../ui/Section.tsx";
import { Aside, type Column, Rows, SECTION, Sheet } from "./parts.tsx";

const POINTERS = [
  ["12", "Events are logged automatically", "Verdicts and Verification: each step that reached Holdfast has a record"],
  ["12", "Risks and substantial changes can be found in the logs", "Realised violations, Policy versions"],
  ["14", "People can understand and monitor the system, and interpret its output", "Rules in force, Verdicts, Reveals"],
  ["14", "People can disregard, override or reverse its output", "Motions and their exceptions, the dispositions"],
  ["14", "People can stop it", "Stops"],
] as const;

const COLUMNS: Column<(typeof POINTERS)[number]>[] = [
  { title: "Article", cell: ([article]) => article },
  { title: "Its subject, paraphrased", wide: true, cell: ([, subject]) => subject },
  { title: "What bears on it here", wide: true, cell: ([, , sections]) => sections },
];

export function AiActSection(): ReactNode {
  return (
    <Section
      title="Pointers for the EU AI Act"
      description="Articles 12 (record-keeping) and 14 (human oversight) of Regulation (EU) 2024/1689 bind high-risk systems only. This report claims no compliance, and is not legal advice."
      className={`${SECTION} break-inside-avoid`}
    >
      <Sheet>
        <Rows label="Pointers for the EU AI Act" rows={POINTERS} columns={COLUMNS} />
      </Sheet>
      <Aside>
        It does not show whether the Act applies, what agents did outside the gate, whether the people named were
        competent or alert to automation bias, whether a stop left the system in a safe state, or how long logs are
        kept.
      </Aside>
    </Section>
  );
}
