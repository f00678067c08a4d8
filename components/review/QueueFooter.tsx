"use client";
import { FilePenLine } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import type { Queue } from "@/lib/services/review/read-queue.ts";
import type { Settled } from "@/lib/services/review/settle.ts";
import { useKeys } from "../hooks/useKeys.ts";
import { KeyHints } from "../lists/KeyHints.tsx";
import { LinkButton } from "../ui/Button.tsx";
import { plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import type { Draft } from "./SettleDialog.tsx";
import { dispositionLabel } from "./words.ts";

export function SettledNotice({
  disposition,
  count,
  newest,
  noun,
  kind,
}: Settled & Pick<Draft, "noun" | "kind">): ReactNode {
  const router = useRouter();
  const amending = disposition === "false_alarm" && noun === "step" ? `/motions/new?step=${newest}` : undefined;
  useKeys({ a: () => amending && router.push(amending) });
  const action = amending && (
    <LinkButton size="sm" icon={FilePenLine} href={amending} aria-keyshortcuts="a">
      Draft an amendment
    </LinkButton>
  );
  return (
    <Notice tone="success" action={action} className="min-h-12">
      Recorded: {plural(count, noun)} settled as {dispositionLabel(disposition, kind).toLowerCase()}.
    </Notice>
  );
}

/** Says what the list leaves out. */
export function QueueFooter({ queue: { groups, open, recovered } }: { queue: Queue }): ReactNode {
  const listed = groups.reduce((sum, group) => sum + group.open, 0);
  const unlisted = Object.values(open).reduce((sum, count) => sum + count, 0) - listed;
  const hints = { "j k": "groups", "n p": "steps", x: "pick", Enter: "open", m: "motion", "c f i": "settle" };
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2 text-xs text-muted">
      <p>
        {recovered > 0 && (
          <>
            Hidden:{" "}
            <Link href="/steps?review=recovered" className="link">
              {plural(recovered, "stale-state block")}
            </Link>{" "}
            that recovered.{" "}
          </>
        )}
        {unlisted > 0 && `${plural(unlisted, "more step")} in smaller groups will appear as these are settled.`}
      </p>
      {groups.length > 0 && <KeyHints hints={hints} />}
    </div>
  );
}
