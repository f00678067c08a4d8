import { FileMinus, FilePen, FilePlus, type LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { ChangedFile, ChangesFate, Confinement, Measurement } from "@/lib/services/steps/explain-confinement.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge, type BadgeTone } from "../ui/Badge.tsx";
import { Card } from "../ui/Card.tsx";
import { plural } from "../ui/format.ts";

const TITLE = "How the command was judged";

const BY_TEXT = {
  text: "It was not confined. The gate judged what its text shows, and nothing that it did was measured.",
  partly: "It was not confined, and its text does not show all that it may do. Nothing that it did was measured.",
  outside: "The agent asked to run it outside confinement, where nothing that it does is measured.",
};

const FATES: Record<ChangesFate, [badge: string, tone: BadgeTone, sentence: string]> = {
  unchanged: ["No changes", "neutral", "It changed no file in the project."],
  admitted: ["Admitted", "success", "The gate admitted these changes, to be applied together."],
  observed: ["Only observed", "warning", "The gate would have held these changes back, but it was only observing."],
  failed: ["Not applied", "danger", "The gate let these changes through, but they could not be applied."],
  discarded: ["Thrown away", "warning", "Its copy was thrown away, so none of its changes reached the project."],
  blocked: ["Not applied", "danger", "The gate blocked these changes, so none reached the project."],
  waiting: ["Waiting", "warning", "These changes wait for a person. None reaches the project until then."],
  approved: ["Approved", "accent", "These changes were held for a person, who approved them."],
  unapproved: ["Not applied", "danger", "These changes were not approved, so none reached the project."],
};

const CHANGES: Record<ChangedFile["change"], [icon: LucideIcon, colour: string]> = {
  deleted: [FileMinus, "text-danger"],
  changed: [FilePen, "text-muted"],
  created: [FilePlus, "text-success"],
};

function FileRow({ path, change, isObjectedTo }: ChangedFile): ReactNode {
  const [Icon, colour] = CHANGES[change];
  return (
    <li className="flex items-start gap-2 px-4 py-1.5">
      <Icon className={`mt-0.5 size-4 ${colour}`} />
      <span className="w-14 shrink-0 text-xs/5 text-muted">{change}</span>
      <AgentText mono text={path} limit={300} className="flex-1" />
      {isObjectedTo && <Badge tone="danger">Objected to</Badge>}
    </li>
  );
}

function Measured({ measurement, isOwnPage }: { measurement: Measurement; isOwnPage: boolean }): ReactNode {
  const { index, fate, motion, files, more, opened, later } = measurement;
  const [badge, tone, sentence] = FATES[fate];
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 border-t px-4 py-3">
        <Badge tone={tone}>{badge}</Badge>
        <span>{sentence}</span>
        {!isOwnPage && (
          <Link href={`/steps/${index}`} className="link">
            Their step
          </Link>
        )}
        {motion !== undefined && (
          <Link href={`/requests/${encodeURIComponent(motion)}`} className="link">
            The request
          </Link>
        )}
        {later !== undefined && (
          <Link href={`/steps/${later}`} className="link">
            What became of them
          </Link>
        )}
      </div>
      {files.length > 0 && (
        <ul aria-label="Changed files" tabIndex={0} className="max-h-96 divide-y overflow-y-auto border-t">
          {files.map((file, place) => (
            <FileRow key={place} {...file} />
          ))}
        </ul>
      )}
      {more > 0 && <p className="border-t px-4 py-2 text-xs text-muted">And {plural(more, "more path")}.</p>}
      {opened.length > 0 && (
        <div className="border-t px-4 py-3">
          <p>It opened {plural(opened.length, "hidden file")}, and found nothing there:</p>
          <AgentText mono text={opened.join("\n")} limit={600} />
        </div>
      )}
    </>
  );
}

export function ConfinementCard({ index, confinement }: { index: number; confinement: Confinement }): ReactNode {
  if (confinement.judged !== "confined") {
    return (
      <Card title={TITLE} actions={<Badge tone="outline">By its text</Badge>}>
        <p className="text-muted">{BY_TEXT[confinement.judged]}</p>
      </Card>
    );
  }
  const { command, hasRun, measurement } = confinement;
  if (!measurement) {
    return (
      <Card title={TITLE} actions={<Badge tone="outline">Not measured</Badge>}>
        <p className="text-muted">
          {hasRun
            ? "It was to run confined, but no measurement of its changes is on the ledger. It may still be running."
            : "It was to run confined, but the gate stopped it for what its text shows."}
        </p>
      </Card>
    );
  }
  return (
    <Card flush title={TITLE} actions={<Badge tone="accent">Confined and measured</Badge>}>
      <p className="px-4 py-3 text-muted">
        {command === index ? (
          "It"
        ) : (
          <Link href={`/steps/${command}`} className="link">
            The command
          </Link>
        )}{" "}
        ran on a copy of the project, and the agent&apos;s machine measured what it changed there.
      </p>
      <Measured measurement={measurement} isOwnPage={measurement.index === index} />
    </Card>
  );
}
