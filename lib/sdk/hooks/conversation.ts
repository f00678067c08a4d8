import { basename, join } from "node:path";
import { type Decision, hasHappened, isAdmitted } from "../../core/records/decision.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import type { Action, NoteAction, Plan, Step, TaskAction } from "../../core/records/step.ts";
import { isPolicyInForce } from "../answers.ts";
import { askAndWait, awaitMotion, isAnswered, type Wait, withdrawCovered } from "../await-answer.ts";
import type { Connection } from "../connection.ts";
import { localConnection } from "../local/connection.ts";
import { configFolder, type Credentials, holderName } from "../local/credentials.ts";
import { citable, shortHash, subjectOf } from "../local/evidence.ts";
import { meanwhile } from "../local/meanwhile.ts";
import { nodeCryptography } from "../local/node-cryptography.ts";
import { originAt } from "../local/origin.ts";
import { subjectTerms } from "../local/subject.ts";
import type { Workspace } from "../local/workspace.ts";
import type { Outcome } from "../outcome.ts";
import { Refusal } from "../refusal.ts";
import { isStale, planStep, resultParts, sendStep } from "../steps.ts";
import { idFrom, newId } from "./ids.ts";
import { Notes } from "./notes.ts";

/** The main agent or one sub-agent. Each has a context of its own, so each must be shown changes to the rules. */
export interface Actor {
  agent: string;
  grant: string;
  /** The token that came with its grant. */
  state: string;
}

/** An admitted call, kept until its result comes. */
export interface Pending {
  actor: Actor;
  id: string;
  subject: string;
}

const RESULTS_CONSIDERED = 500;
const CLIENT_TITLES = { claude: "Claude Code", codex: "Codex" };
export type ClientName = keyof typeof CLIENT_TITLES;

/** One conversation's trajectory, as one hook process sees it. */
export class Conversation {
  readonly notes: Notes;
  readonly connection: Connection;
  readonly trajectory: string;
  readonly #title: string;
  readonly #wait: Wait;
  #agent?: string;
  #unreadKey?: string;

  /** The trajectory is `CLIENT.SESSION`. */
  constructor(
    { client, session }: { client: ClientName; session: string },
    gate: Credentials & { milliseconds: number; wait: Wait },
  ) {
    this.#wait = gate.wait;
    this.#unreadKey = gate.key;
    this.trajectory = idFrom(client, session);
    const name = `${this.trajectory.replaceAll(":", "-")}.${holderName(gate)}`;
    this.#title = CLIENT_TITLES[client];
    this.notes = new Notes(join(configFolder(), "conversations", name));
    this.connection = localConnection({ ...gate, memory: this.notes });
  }

  get isOpen(): boolean {
    return this.notes.read("task") !== undefined;
  }

  /** Would `open` be admitted? Asking records nothing. */
  async canOpen(workspace: Workspace): Promise<boolean> {
    if (this.isOpen) return true;
    const { held, opens } = await this.#planTask(this.#taskIn(workspace));
    return held !== undefined || opens === true;
  }

  /** The main agent. If a rule escalates the task itself, it waits for a person. */
  async open(workspace: Workspace): Promise<Actor> {
    try {
      return await this.#tryToOpen(workspace);
    } catch (error) {
      if (!(error instanceof Refusal) || error.decision.motion === undefined) throw error;
      this.notes.write("exception.task", error.decision.motion);
      await this.#wait.onEscalation?.(error.decision);
      const motion = await awaitMotion(this.connection, error.decision.motion, this.#wait);
      if (motion === undefined || !isAnswered(motion)) throw error;
      return this.#tryToOpen(workspace);
    }
  }

  /** Parallel first calls all send the same task, so the gate records it once. */
  async #tryToOpen(workspace: Workspace): Promise<Actor> {
    const known = this.notes.read("task");
    if (known !== undefined) return JSON.parse(known) as Actor;
    const [agent, action] = [await this.#listedAgent(), this.#taskIn(workspace)];
    // A refused id stays refused, so the next call, perhaps after a stop is lifted, takes another.
    const attempt = Number(this.notes.read("attempt") ?? 1);
    const id = attempt === 1 ? "task" : `task-${attempt}`;
    let root: Actor;
    try {
      const decision = await this.#send({ id, agent, action, exception: this.notes.read("exception.task") });
      if (!hasHappened(decision)) throw new Refusal(decision);
      root = { agent, grant: id, state: decision.state };
    } catch (error) {
      // A conversation that has lost its notes may be on another branch by now, and so send another task.
      const isTaken = isHoldfastError(error, "conflict");
      const held = isTaken ? (await this.#planTask(action)).held : undefined;
      if (!held && (isTaken || error instanceof Refusal)) this.notes.write("attempt", String(attempt + 1));
      if (!held) throw error;
      root = { agent, ...held };
    }
    this.notes.write("task", JSON.stringify(root));
    return root;
  }

  async record(workspace: Workspace, action: NoteAction): Promise<void> {
    const { agent, grant } = await this.open(workspace);
    await this.#send({ id: newId(action.type), agent, grant, action });
  }

  plan({ agent, grant }: Actor, action: Action): Promise<Plan> {
    const planning = planStep(this.connection, { agent, trajectory: this.trajectory, grant, action });
    const key = this.#unreadKey;
    this.#unreadKey = undefined;
    // A process's first signature is slow, so one is made while the gate answers.
    return key === undefined ? planning : meanwhile(planning, () => nodeCryptography.signerFromPem(key).sign(""));
  }

  /** The results to cite. */
  evidence(): string[] {
    const results = this.notes.lines("results", RESULTS_CONSIDERED);
    return citable(results.map(([id = "", subject = ""]) => ({ id, subject }))).filter((id) => id !== "");
  }

  /**
   * Asks, and waits for a person if need be. It throws a `Refusal` unless the action may go ahead as it is. The action
   * is described again after an approval, since the disk may have changed meanwhile.
   */
  async admit<Asked extends Action>(
    actor: Actor,
    describe: () => Asked | Promise<Asked>,
  ): Promise<{ action: Asked; decision: Decision }> {
    let action: Asked | undefined;
    const decision = await askAndWait(
      async () => this.ask(actor, (action = await describe())),
      this.connection,
      this.#wait,
    );
    // Replacing a call's input needs `allow`, which skips the user's own prompt, or `ask`, which nobody may be there for.
    if (!hasHappened(decision) || (decision.verdict === "redact" && decision.enforced)) throw new Refusal(decision);
    return { action: action!, decision };
  }

  /** Cites recent results, and names the exception that any agent of the conversation asked for with this action. */
  async ask({ agent, grant, state: first }: Actor, action: Action): Promise<Decision> {
    const exceptionNote = `exception.${shortHash(JSON.stringify(action))}`;
    const exception = this.notes.read(exceptionNote);
    const evidence = this.evidence();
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
    if (decision.standing && exception) await withdrawCovered(this.connection, exception);
    return decision;
  }

  /** Notes that the client's `call` was admitted, for the process that gets its result. */
  begin(call: string, { actor, action, id }: { actor: Actor; action: Action; id: string }): Pending {
    const pending = { actor, id, subject: subjectOf(action) };
    this.hold(call, pending);
    return pending;
  }

  hold(call: string, pending: Pending): void {
    this.notes.write(`call.${shortHash(call)}`, JSON.stringify(pending));
  }

  /** Stops citing the earlier results of an action that is now done again. */
  withdraw({ subject }: Pending): void {
    this.notes.append("results", ["", subject]);
  }

  /** What `begin` noted, once. Undefined if the call began before the hook was installed. */
  end(call: string): Pending | undefined {
    const name = `call.${shortHash(call)}`;
    const note = this.notes.read(name);
    this.notes.remove(name);
    return note === undefined ? undefined : (JSON.parse(note) as Pending);
  }

  async report({ actor: { agent, grant }, ...step }: Pending, { ok, content }: Outcome): Promise<void> {
    for (const part of resultParts(content)) {
      const action = { type: "result", of: step.id, ok, content: part } as const;
      const decision = await this.#send({ id: newId("result"), agent, grant, action });
      // Citing a refused result would fail every later step.
      if (isAdmitted(decision)) this.notes.append("results", [decision.id, step.subject]);
    }
  }

  /** The goal is never the user's prompt, whose sentences would become boundaries that each delegation has to repeat. */
  #taskIn({ root }: Workspace): TaskAction {
    const goal = `A ${this.#title} conversation in ${basename(root)}.`;
    return { type: "task", goal, ...originAt(root, this.#title), ...subjectTerms() };
  }

  async #listedAgent(): Promise<string> {
    return (this.#agent ??= (await this.connection.call("/api/v1/policy", undefined, isPolicyInForce)).agent.id);
  }

  async #planTask(action: TaskAction): Promise<Plan> {
    return planStep(this.connection, { agent: await this.#listedAgent(), trajectory: this.trajectory, action });
  }

  #send(step: Omit<Step, "trajectory">): Promise<Decision> {
    return sendStep(this.connection, { ...step, trajectory: this.trajectory });
  }
}
