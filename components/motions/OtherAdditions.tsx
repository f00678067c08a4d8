"use client";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import type { MotionView } from "@/lib/services/motions/view-motion.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { LinkButton } from "../ui/Button.tsx";
import { plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";

/** Leads a voter from one waiting addition to the next, and warns before another amendment closes them all. */
export function OtherAdditions({ view: { additions, motion } }: { view: MotionView }): ReactNode {
  const viewer = useViewer();
  if (!additions) return null;
  const { isOne, others } = additions;
  const mine = others.filter(({ undecided }) => undecided.includes(viewer.id));
  const next = mine[0] && (
    <LinkButton size="sm" icon={ArrowRight} href={`/motions/${mine[0].id}`}>
      Next addition
    </LinkButton>
  );
  if (isOne) return next && <Notice action={next}>You can vote on {plural(mine.length, "more addition")}.</Notice>;
  if (motion.status !== "open" || others.length === 0) return null;
  return (
    <Notice tone="warning" title={`Ratifying this closes ${plural(others.length, "open addition")}`} action={next}>
      An addition that closes has to be proposed and signed again. If this can wait, leave it until last.
    </Notice>
  );
}
