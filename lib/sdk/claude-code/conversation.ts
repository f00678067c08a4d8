import { type Decision, hasHappened, isAdmitted } from "../../core/records/decision.ts";
import type { Action, Step } from "../../core/records/step.ts";
import { isPolicyInForce } from "../answers.ts";
import type { Connection } from "../connection.ts";
import { citable, shortHash } from "../local/evidence.ts";
import type { Outcome } from "../outcome.ts";
import { Refusal } from "../refusal.ts";
import { agentWithToken, isStale, resultParts, sendStep } from "../steps.ts";
import type { Notes } from "./notes.ts";

/** The main agent or one sub-agent. Each has a context of its own, so each must be shown changes to the rules. */
export interface Actor {
  agent: string;
  grant: string;
  /** The token that came with its grant. */
  state: string;
}

const RESULTS_CONSIDERED = 500;

/** Unique within a trajectory, which is all that an id needs. */
function newId(type: string): string {
  return `${type}-${Date.now().toString(36)}${Math.random().toString(36).slice(2, 10)}`;
}

/** One conversation's trajectory, as one hook process sees it. */
export class Conversation {
  readonly notes: Notes;
  readonly #connection: Connection;
  readonly #trajectory: string;

  constructor(connection: Connection, trajectory: string, notes: Notes) {
    this.#connection = connection;
    this.#trajectory = trajectory;
    this.notes = notes;
  }

  /** The main agent. Parallel first calls all send the same task, so the gate records it once. */
  async open({ token, goal }: { token: string; goal: string }): Promise<Actor> {
    const known = this.notes.read("task");
    if (known !== undefined) return JSON.parse(known) as Actor;
    const { policy } = await this.#connection.call("/api/v1/policy", undefined, isPolicyInForce);
    const agent = agentWithToken(policy, process.getBuiltinModule("node:crypto").hash("sha256", token));
    // A refused id stays refused, so the next call, perhaps after a stop is lifted, takes another.
    const attempt = Number(this.notes.read("attempt") ?? 1);
    const id = attempt === 1 ? "task" : `task-${attempt}`;
    const decision = await this.#send({ id, agent, action: { type: "task", goal } });
    if (!hasHappened(decision)) {
      this.notes.write("attempt", String(attempt + 1));
      throw new Refusal(decision);
    }
    const root = { agent, grant: id, state: decision.state };
    this.notes.write("task", JSON.stringify(root));
    return root;
  }

  /** Cites recent results, and offers the exception that this very action asked for before. */
  async ask({ agent, grant, state: first }: Actor, action: Action): Promise<Decision> {
    const exceptionNote = `exception.${shortHash(agent + JSON.stringify(action))}`;
    const exception = this.notes.read(exceptionNote);
    const results = this.notes.lines("results", RESULTS_CONSIDERED);
    const evidence = citable(results.map(([id = "", subject = ""]) => ({ id, subject })));
    const send = (state: string): Promise<Decision> =>
      this.#send({ id: newId(action.type), agent, grant, state, action, evidence, exception });

    const stateNote = `state.${grant}`;
    let decision = await send(this.notes.read(stateNote) ?? first);
    // The denial shows the changes, so the token is now earned. One that comes with an admitted step is not taken.
    if (isStale(decision)) this.notes.write(stateNote, decision.state);
    if (isStale(decision) && !decision.changes?.length) {
      // A gate that knows neither the token nor the grant has been founded anew.
      if (decision.failed.includes("capability")) this.notes.clear();
      else decision = await send(decision.state);
    }
    if (decision.motion !== undefined) this.notes.write(exceptionNote, decision.motion);
    else if (exception !== undefined && hasHappened(decision)) this.notes.remove(exceptionNote);
    return decision;
  }

  async report(
    { agent, grant }: Actor,
    step: { id: string; subject: string },
    { ok, content }: Outcome,
  ): Promise<void> {
    for (const part of resultParts(content)) {
      const action = { type: "result", of: step.id, ok, content: part } as const;
      const decision = await this.#send({ id: newId("result"), agent, grant, action });
      // Citing a refused result would fail every later step.
      if (isAdmitted(decision)) this.notes.append("results", [decision.id, step.subject]);
    }
  }

  #send(step: Omit<Step, "trajectory">): Promise<Decision> {
    return sendStep(this.#connection, { ...step, trajectory: this.#trajectory });
  }
}
