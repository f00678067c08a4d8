import type { Command } from "commander";
import type { PersonsRequests } from "../../services/requests/list-for-person.ts";
import { type SigningOptions, withSigningOptions, withSigningSession } from "../motions/signing-session.ts";
import { oneLine, print, printJson, table } from "../output.ts";

interface Options extends SigningOptions {
  agent?: string;
  takeBack?: string;
}

export function register(program: Command): void {
  const command = program
    .command("requests")
    .description("list agents' waiting requests and the standing approvals, or take one of those back")
    .option("--agent <id>", "only those of this agent and its helpers")
    .option("--take-back <id>", "end a standing approval, such as m12");
  withSigningOptions(command).action(requests);
}

function minuteOf(time: string): string {
  return `${time.slice(0, 16).replace("T", " ")} UTC`;
}

function waitingLines({ waiting, more }: PersonsRequests): string[] {
  if (waiting.length === 0) return ["No request is waiting."];
  const rows = waiting.map(({ id, time, agent, project = "-", summary, approvals, needed, mayAnswer }) => [
    ...[id, mayAnswer ? "you" : "others", `${approvals} of ${needed}`, minuteOf(time), agent, project, summary],
  ]);
  return [
    table([["Request", "Waits for", "Approved", "Since", "Agent", "Project", "Action"], ...rows]),
    ...(more.waiting > 0 ? [`${more.waiting} more are waiting. Add --agent ID to see one agent's.`] : []),
    "To see one in full: holdfast vote ID. To answer it, add approve, or reject --reason TEXT.",
  ];
}

function standingLines({ standing, more }: PersonsRequests): string[] {
  if (standing.length === 0) return ["No standing approval is in force."];
  const rows = standing.map(({ id, agent, trajectory, terms, givenBy, uses }) => {
    const place = terms.reach === "project" ? terms.project : `trajectory ${trajectory}`;
    return [id, agent, place, minuteOf(terms.until), givenBy.map(({ name }) => name).join(", "), uses, terms.similar];
  });
  return [
    table([["Standing", "Agent", "In", "Until", "Given by", "Uses", "Covers"], ...rows]),
    ...(more.standing > 0 ? [`${more.standing} older ones are in force. Add --agent ID to see one agent's.`] : []),
    "To end one: holdfast requests --take-back ID",
  ];
}

function requests(options: Options): Promise<void> {
  return withSigningSession(
    { ...options, isForRequests: true, onlyReads: options.takeBack === undefined },
    async (session) => {
      if (options.takeBack !== undefined) {
        const motion = await session.takeBack(options.takeBack);
        if (options.json) return printJson(motion);
        return print(oneLine(`Took back ${motion.id}. It admits nothing more.`));
      }
      const list = await session.requests(options.agent);
      if (options.json) printJson(list);
      else print([...waitingLines(list), "", ...standingLines(list)].join("\n"));
    },
  );
}
