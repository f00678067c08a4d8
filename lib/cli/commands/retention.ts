import type { Command } from "commander";
import { parseWith } from "../../core/records/schemas/parse.ts";
import { dateConfirmationSchema } from "../../gate/schemas/retention.ts";
import { nameOfHeld, termSentences } from "../../services/retention/words.ts";
import type { RetentionView } from "../../services/retention/read-retention.ts";
import { type SigningOptions, withSigningOptions, withSigningSession } from "../motions/signing-session.ts";
import { oneLine, print, printJson, table } from "../output.ts";

interface Options extends SigningOptions {
  confirmDate?: string;
}

export function register(program: Command): void {
  const command = program
    .command("retention")
    .description("show the retention in force, what is due and the holds, or confirm the date after the clock jumped")
    .option("--confirm-date <date>", "as an authority, say that today is this date, such as 2030-01-31");
  withSigningOptions(command).action(retention);
}

function linesOf({ terms, jump, due, totals, holds, moreHolds }: RetentionView): string[] {
  const lines = termSentences(terms);
  if (totals)
    lines.push(`Trajectories erased so far: ${totals.byRetention} by retention, ${totals.byMotion} by motions.`);
  if (jump) {
    lines.push(
      "",
      `Retention is PAUSED: the gate's clock jumped from ${jump.since}, and now says ${jump.now}.`,
      "If that is right, an authority runs: holdfast retention --confirm-date TODAY --key FILE",
    );
  }
  const sections = [lines.map(oneLine).join("\n")];
  if (due.length > 0)
    sections.push(table([["Due next", "At"], ...due.map(({ trajectory, time }) => [trajectory, time])]));
  const rows = holds
    .filter(({ released }) => !released)
    .map(({ id, target, name, time, releasing = "-", reason = "" }) => [
      id,
      nameOfHeld(target),
      name,
      time,
      releasing,
      reason,
    ]);
  // A limited person gets no totals.
  const none = totals ? "No hold stands." : "No hold that you can see stands.";
  sections.push(rows.length === 0 ? none : table([["Hold", "On", "Placed by", "Since", "Release", "Reason"], ...rows]));
  return moreHolds > 0 ? [...sections, oneLine(`${moreHolds} older holds stand too.`)] : sections;
}

function retention(options: Options): Promise<void> {
  const { confirmDate: date, json } = options;
  const request = date === undefined ? undefined : parseWith(dateConfirmationSchema, { date });
  return withSigningSession({ ...options, isForRequests: !request, onlyReads: !request }, async (session) => {
    if (request) {
      const jump = await session.confirmDate(request.date);
      return json ? printJson(jump) : print(oneLine(`Confirmed that it is ${jump.now}. Retention goes on.`));
    }
    const view = await session.retention();
    if (json) printJson(view);
    else print(linesOf(view).join("\n\n"));
  });
}
