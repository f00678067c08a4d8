import type { Socket } from "node:net";
import { STATEMENT, TURN_LIMIT_MS } from "../backend.ts";
import type { Session } from "./session.ts";
import { statementOf, typeOf } from "./wire.ts";

/** A client that stalls inside a transaction holds up all the others, so it is cut off. */
const IDLE_TRANSACTION_LIMIT_MS = 30_000;

interface Request {
  client: Socket;
  messages: Buffer[];
  /** The first statement that it runs. */
  statement: string | undefined;
  beforeCommit(): void;
}

/** Shares the one session: requests run in order, a transaction keeps it to itself, and commits wait for a turn. */
export class Scheduler {
  #waiting: Request[] = [];
  #session: Session | undefined;
  #transaction: { client: Socket; limit: NodeJS.Timeout } | undefined;
  #turn: { client: Socket; limit: NodeJS.Timeout } | undefined;
  #onStopped: (() => void) | undefined;
  #worked = false;

  /** Requests wait until this is called. */
  start(session: Session): void {
    this.#session = session;
    this.#drain();
  }

  submit(client: Socket, messages: Buffer[], beforeCommit: () => void): void {
    const bind = messages.find((part) => typeOf(part) === "B");
    this.#waiting.push({ client, messages, statement: bind && statementOf(bind), beforeCommit });
    this.#drain();
  }

  /** Undoes what a client that has gone left open. */
  forget(client: Socket): void {
    this.#waiting = this.#waiting.filter((request) => request.client !== client);
    if (this.#turn?.client === client) this.#endTurn();
    if (this.#transaction?.client === client) {
      this.#session?.execute("ROLLBACK");
      this.#endTransaction();
    }
    this.#drain();
  }

  /** Runs `work` if a request has run since the last time, unless a transaction is open. `work` says if it has more to do. */
  betweenRequests(work: (session: Session) => boolean): void {
    if (!this.#session || this.#transaction || !this.#worked) return;
    this.#worked = work(this.#session);
  }

  /** Lets an open transaction finish. No other request runs from now on. */
  stop(): Promise<void> {
    return new Promise((resolve) => {
      this.#onStopped = resolve;
      this.#drain();
    });
  }

  #drain(): void {
    while (this.#session) {
      if (this.#onStopped && !this.#transaction) {
        this.#session = undefined;
        return this.#onStopped();
      }
      const request = this.#waiting.find((candidate) => this.#mayRun(candidate));
      if (!request) return;
      this.#waiting.splice(this.#waiting.indexOf(request), 1);
      this.#run(this.#session, request);
    }
  }

  #mayRun({ client, statement }: Request): boolean {
    if (this.#transaction) return this.#transaction.client === client;
    if (!this.#turn || this.#turn.client === client) return true;
    return statement !== STATEMENT.commit && statement !== STATEMENT.takeTurn;
  }

  #run(session: Session, { client, messages, statement, beforeCommit }: Request): void {
    if (statement === STATEMENT.commit) beforeCommit();
    if (statement === STATEMENT.endTurn && this.#turn?.client === client) this.#endTurn();
    if (statement === STATEMENT.takeTurn) {
      this.#endTurn();
      const expire = (): void => {
        this.#endTurn();
        this.#drain();
      };
      this.#turn = { client, limit: setTimeout(expire, TURN_LIMIT_MS) };
    }
    client.write(session.answer(messages));
    this.#worked = true;
    this.#endTransaction();
    if (session.inTransaction) {
      this.#transaction = { client, limit: setTimeout(() => client.destroy(), IDLE_TRANSACTION_LIMIT_MS) };
    }
  }

  #endTurn(): void {
    clearTimeout(this.#turn?.limit);
    this.#turn = undefined;
  }

  #endTransaction(): void {
    clearTimeout(this.#transaction?.limit);
    this.#transaction = undefined;
  }
}
