import type { Extent } from "../../services/subjects/words.ts";
import { table } from "../output.ts";

const MOST_ROWS = 20;

/** `sentences`, and then the newest of the trajectories. */
export function extentLines({ rows, kept, erased }: Extent, sentences: string[]): string[] {
  if (rows.length === 0) return sentences;
  const cells = rows
    .slice(0, MOST_ROWS)
    .map(({ id, agent, started, steps, isErased }) => [
      id,
      agent,
      started.slice(0, 10),
      steps,
      isErased ? "erased" : "kept",
    ]);
  const listing = table([["Trajectory", "Agent", "Started", "Steps", "Content"], ...cells]).split("\n");
  const older = kept + erased - cells.length;
  return [...sentences, ...[...listing, ...(older > 0 ? [`and ${older} older`] : [])].map((line) => `  ${line}`)];
}
