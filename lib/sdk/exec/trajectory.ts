import { hasHappened } from "../../core/records/decision.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import type { TaskAction } from "../../core/records/step.ts";
import { isPolicyInForce } from "../answers.ts";
import type { Connection } from "../connection.ts";
import type { Notes } from "../hooks/notes.ts";
import { Refusal } from "../refusal.ts";
import { StepSender } from "../step-sender.ts";
import { planStep } from "../steps.ts";

export interface Joining {
  connection: Connection;
  /** Those of this gate and token. They remember its agent, which spares reading the policy. */
  notes: Notes;
  task: TaskAction;
  trajectory: string;
  /** False for an id that was just made up. */
  mayExist: boolean;
  /** The token that an earlier command earned by being shown a change of the rules. */
  state?: string;
}

/** Takes up the agent's grant in a trajectory, whoever opened it, or else opens it. */
export async function joinTrajectory(joining: Joining): Promise<StepSender> {
  const { connection, notes } = joining;
  const remembered = notes.read("agent");
  try {
    if (remembered) return await joinAs(remembered, joining);
  } catch (error) {
    // The token may have passed to another agent.
    if (!isHoldfastError(error, "forbidden")) throw error;
  }
  const agent = (await connection.call("/api/v1/policy", undefined, isPolicyInForce)).agent.id;
  notes.write("agent", agent);
  return joinAs(agent, joining);
}

async function joinAs(
  agent: string,
  { connection, task: action, trajectory, mayExist, state }: Joining,
): Promise<StepSender> {
  const { held } = mayExist ? await planStep(connection, { agent, trajectory, action }) : { held: undefined };
  if (held) return new StepSender({ connection }, { agent, trajectory, grant: held.grant, state: state ?? held.state });

  const opener = new StepSender({ connection }, { agent, trajectory });
  const decision = await opener.ask(action);
  if (hasHappened(decision)) return new StepSender({ connection }, { ...opener.context, grant: decision.id });
  // Another command may have opened it in the same moment.
  const raced = mayExist ? (await planStep(connection, { agent, trajectory, action })).held : undefined;
  if (raced) return new StepSender({ connection }, { agent, trajectory, ...raced });
  throw new Refusal(decision);
}
