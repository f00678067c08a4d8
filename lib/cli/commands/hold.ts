import type { Command } from "commander";
import { HoldfastError } from "../../core/records/errors.ts";
import { defined } from "../../core/records/json.ts";
import { parseWith } from "../../core/records/schemas/parse.ts";
import { holdRequestSchema } from "../../gate/schemas/retention.ts";
import { holdCoverage } from "../../services/retention/words.ts";
import { type SigningOptions, withSigningOptions, withSigningSession } from "../motions/signing-session.ts";
import { oneLine, print, printJson, warn } from "../output.ts";

interface Options extends SigningOptions {
  trajectory?: string;
  subject?: string;
  agent?: string;
  reason: string;
}

export function register(program: Command): void {
  const command = program
    .command("hold")
    .description("keep a trajectory, a subject's or an agent's from being erased, until a motion releases the hold")
    .option("--trajectory <id>", "one trajectory")
    .option("--subject <reference>", "all trajectories of this subject, later ones too")
    .option("--agent <id>", "all in which this agent or its helpers act, later ones too")
    .requiredOption("--reason <text>", "why, such as a case's number");
  withSigningOptions(command).action(hold);
}

function hold(options: Options): Promise<void> {
  const { trajectory, subject, agent, reason } = options;
  const target = defined({ trajectory, subject, agent });
  if (Object.keys(target).length !== 1)
    throw new HoldfastError("invalid", "Give one of --trajectory, --subject or --agent.");
  const request = parseWith(holdRequestSchema, { target, reason });
  return withSigningSession({ ...options, isForRequests: true }, async (session) => {
    const placed = await session.hold(request);
    if (placed.coversNothingYet) warn("No trajectory has this subject so far. Check its spelling and its case.");
    if (options.json) return printJson(placed);
    print(oneLine(`Hold ${placed.id} is in force. It covers ${holdCoverage(placed.target)}.`));
    print(oneLine(`To end it: holdfast propose --release ${placed.id} --title TEXT`));
  });
}
