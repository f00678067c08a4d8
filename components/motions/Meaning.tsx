import { ArrowLeftRight, CircleHelp, Equal, Eraser, type LucideIcon, Maximize2, Minimize2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Direction, Meaning } from "@/lib/authoring/meaning/meaning.ts";
import type { MotionBody } from "@/lib/core/records/motion.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge, type BadgeTone } from "../ui/Badge.tsx";

const LOOKS: Record<Direction, { word: string; phrase: string; icon: LucideIcon; tone: BadgeTone; ink: string }> = {
  widens: { word: "Widens", phrase: "Widens authority", icon: Maximize2, tone: "warning", ink: "text-warning" },
  narrows: { word: "Narrows", phrase: "Narrows authority", icon: Minimize2, tone: "success", ink: "text-success" },
  both: { word: "Both", phrase: "Widens and narrows", icon: ArrowLeftRight, tone: "warning", ink: "text-warning" },
  unknown: { word: "Unclear", phrase: "Cannot tell", icon: CircleHelp, tone: "outline", ink: "text-muted" },
  neutral: { word: "Neither", phrase: "Same authority", icon: Equal, tone: "neutral", ink: "text-faint" },
};

export function DirectionBadge({ direction, kind }: { direction: Direction; kind?: MotionBody["kind"] }): ReactNode {
  if (kind === "erasure")
    return (
      <Badge tone="danger" icon={Eraser}>
        Deletes data for good
      </Badge>
    );
  const { phrase, icon, tone } = LOOKS[direction];
  return (
    <Badge tone={tone} icon={icon}>
      {phrase}
    </Badge>
  );
}

/** Every change in a sentence. None is folded away: the one that matters could be the last. */
export function MeaningList({ meaning }: { meaning: Meaning }): ReactNode {
  if (meaning.changes.length === 0) return <p className="text-muted">It changes nothing in the policy.</p>;
  return (
    <ul className="flex flex-col gap-2">
      {meaning.changes.map(({ sentence, direction }, position) => {
        const { word, icon: Icon, ink } = LOOKS[direction];
        return (
          <li key={position} className="flex items-start gap-2.5">
            <Icon role="img" aria-label={word} className={`mt-[0.2rem] size-3.5 shrink-0 ${ink}`} />
            <AgentText text={sentence} limit={20_000} className="flex-1" />
          </li>
        );
      })}
    </ul>
  );
}
