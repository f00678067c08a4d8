import type { RevocationTarget } from "../../lib/records/motion.ts";
import { cutText } from "../ui/text-pieces.ts";

export const TITLE_LENGTH = 200;

/** Two long ids can make a generated title longer than a motion may have. */
export function fitTitle(title: string): string {
  return title.length <= TITLE_LENGTH ? title : `${cutText(title, TITLE_LENGTH - 2)}…`;
}

export function nameOfTarget(target: RevocationTarget): string {
  if ("agent" in target) return `agent ${target.agent}`;
  if ("grant" in target) return `grant ${target.grant} of ${target.trajectory}`;
  return "rule" in target ? `rule ${target.rule}` : "every agent";
}
