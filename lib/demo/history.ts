import { sha256 } from "../core/crypto/hash.ts";
import type { Expectation, Scenario } from "../authoring/scenarios/parse-scenario.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Decision } from "../core/records/decision.ts";
import { isHoldfastError } from "../core/records/errors.ts";
import type { Step } from "../core/records/step.ts";
import { submitMotion } from "../services/motions/propose-motion.ts";
import { readMotion } from "../services/motions/read-motion.ts";
import { placeHold } from "../services/retention/place-hold.ts";
import { settle } from "../services/review/settle.ts";
import { playApprovals } from "./approvals.ts";
import { APPROVER, type Cast } from "./cast.ts";
import { playConversations } from "./conversations.ts";
import { Player } from "./player.ts";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const DAYS = 24;
export const HISTORY_MS = (DAYS + 1) * DAY;

/** The number that each scenario is about. Each run gets its own. */
const CASE_NUMBER = /\b1042\b/g;
const RUNS_A_DAY = { bugfix: 1.3, refund: 1.8, claim: 1, release: 0.5, rollouts: 0.15 };
export type Scenarios = Record<keyof typeof RUNS_A_DAY, Scenario>;
export const SCENARIO_NAMES = Object.keys(RUNS_A_DAY) as (keyof Scenarios)[];

interface RunOptions {
  /** The share of a scenario's missteps that the agents make. */
  strays: number;
  /** Leaves escalations waiting, and the trajectory open. */
  isCurrent?: boolean;
  before?: Record<string, (step: Step) => Promise<void>>;
}

/** Plays the example scenarios over the past weeks, through the same services that serve agents and people. */
export class History {
  readonly #ledger: Ledger;
  readonly #cast: Cast;
  readonly #clock: { now: number };
  readonly #scenarios: Scenarios;
  readonly #player: Player;
  #draws = 0;
  #caseNumber = 1100;
  #toReview: Decision[] = [];

  constructor(ledger: Ledger, setting: { cast: Cast; clock: { now: number }; scenarios: Scenarios }) {
    this.#ledger = ledger;
    this.#cast = setting.cast;
    this.#clock = setting.clock;
    this.#scenarios = setting.scenarios;
    this.#player = new Player(ledger, setting.cast);
  }

  async play(until: number): Promise<void> {
    for (let ago = DAYS; ago >= 1; ago--) {
      this.#moveTo(until - ago * DAY);
      if (ago === 14) await this.#run("bugfix", { strays: 0.3, before: { patch: () => this.#amendRules() } });
      if (ago === 9) await this.#run("bugfix", { strays: 1, before: { tidy: (step) => this.#stop(step) } });
      if (ago === 2) await this.#run("claim", { strays: 1, before: { done: (step) => this.#fork(step) } });
      await playConversations(this.#player, { ago, clock: this.#clock });
      const pace = [0, 6].includes(new Date(this.#clock.now).getUTCDay()) ? 0.4 : 1;
      for (const name of SCENARIO_NAMES) {
        const runs = Math.floor(RUNS_A_DAY[name] * pace * (0.5 + this.#draw()) + this.#draw());
        for (let run = 0; run < runs; run++) await this.#run(name, { strays: name === "rollouts" ? 1 : 0.35 });
      }
      if (ago > 5 && ago % 3 === 0) await this.#review();
    }
    this.#moveTo(until - 200 * MINUTE);
    for (const name of ["rollouts", "claim", "bugfix"] as const) await this.#run(name, { strays: 1 });
    await playApprovals(this.#ledger, { cast: this.#cast, clock: this.#clock });
    await this.#run("refund", { strays: 1, isCurrent: true });
  }

  /** The same sequence each time, so that every demo tells the same story. */
  #draw(): number {
    return new DataView(sha256(`demo ${this.#draws++}`).slice().buffer).getUint32(0) / 2 ** 32;
  }

  #moveTo(time: number): void {
    this.#clock.now = Math.max(this.#clock.now, time);
  }

  async #run(name: keyof Scenarios, { strays, isCurrent, before = {} }: RunOptions): Promise<void> {
    const { mode, entries } = this.#scenarios[name];
    const number = String((this.#caseNumber += 1 + Math.floor(this.#draw() * 9)));
    this.#clock.now += (5 + this.#draw() * 20) * MINUTE;
    for (const entry of entries) {
      if (!("step" in entry) || (isMisstep(entry) && this.#draw() >= strays)) continue;
      if (isCurrent && entry.step.action.type === "finish") continue;
      const step = JSON.parse(JSON.stringify(entry.step).replace(CASE_NUMBER, number)) as Step;
      if (step.action.type === "task" && step.action.subject !== undefined) step.action.subject = customerOf(number);
      step.trajectory = [name, number, ...(step.trajectory === "main" ? [] : [step.trajectory])].join("-");
      this.#clock.now += 2_000 + this.#draw() * 20_000;
      await before[step.id]?.(step);
      let decision = await (mode === "observe" ? this.#player.report(step) : this.#player.ask(step));
      if (decision.failed.includes("fresh")) decision = await this.#player.ask({ ...step, id: `${step.id}-again` });
      if (decision.motion !== undefined && !isCurrent) await this.#answerEscalation(step, decision);
      else if (decision.verdict === "block" || (!decision.enforced && decision.verdict !== "admit"))
        this.#toReview.push(decision);
    }
  }

  async #answerEscalation(step: Step, { motion: id = "", rules }: Decision): Promise<void> {
    const { answer } = await readMotion(this.#ledger, id);
    this.#clock.now += (2 + this.#draw() * 10) * MINUTE;
    const reason = "Use a command whose effect the gate can read.";
    if (rules.length === 0) return this.#cast.vote(this.#ledger, answer, [APPROVER], { vote: "reject", reason });
    await this.#cast.vote(this.#ledger, answer, [this.#draw() < 0.5 ? "ada" : APPROVER], { vote: "approve" });
    await this.#player.ask({ ...step, id: `${step.id}-approved`, exception: id });
  }

  async #amendRules(): Promise<void> {
    const rules = {
      "keep-ci": {
        text: "The CI workflows are never changed by an agent.",
        forbid: 'touches(effect.write, ".github/**")',
      },
    };
    const reason = "An agent that can edit CI can switch off the tests that hold it back.";
    const request = { kind: "amendment", title: "Protect the CI workflows", reason, patch: { rules } } as const;
    const { motion } = await submitMotion(this.#ledger, { person: "noor" }, request);
    await this.#cast.vote(this.#ledger, motion, ["ada", "cleo"], { vote: "approve" });
  }

  async #stop({ trajectory }: Step): Promise<void> {
    const words = { title: "Stop the cleanup agent", reason: "It tried to delete a failing test." };
    const request = { kind: "revocation", ...words, target: { trajectory, grant: "loose-brief" } } as const;
    const { motion } = await submitMotion(this.#ledger, { person: "ben" }, request);
    await this.#cast.vote(this.#ledger, motion, ["ben", "ada"], { vote: "approve" });
  }

  async #fork({ trajectory }: Step): Promise<void> {
    const action = { type: "message", to: "agent:claims-lead", content: "The damage is not covered." } as const;
    await this.#player
      .report({ id: "advice", agent: "claims-analyst", trajectory, action }, { rewinding: true })
      .catch((error: unknown) => {
        if (!isHoldfastError(error, "fork")) throw error;
      });
    const reason = "The analyst signed two different accounts of this claim. Keep it until the inquiry ends.";
    await placeHold(this.#ledger, "noor", { target: { trajectory }, reason });
  }

  async #review(): Promise<void> {
    const pending = this.#toReview.splice(0);
    const isFalseAlarm = ({ id }: Decision): boolean => id === "track-parcel";
    const settlements = [
      {
        disposition: "incident",
        note: "Reported to the claims team.",
        of: pending.filter(({ enforced }) => !enforced),
      },
      {
        disposition: "false_alarm",
        note: "Tracking a parcel is part of writing the reply.",
        of: pending.filter(isFalseAlarm),
      },
      {
        disposition: "correct_block",
        note: "The rule did its job.",
        of: pending.filter((one) => one.enforced && !isFalseAlarm(one)),
      },
    ] as const;
    for (const { disposition, note, of } of settlements) {
      const steps = of.map(({ index }) => index);
      if (steps.length > 0) await settle(this.#ledger, "noor", { disposition, note, of: { steps } });
    }
  }
}

/** A few customers, who each come back. */
function customerOf(caseNumber: string): string {
  return `customer-${58210 + (Number(caseNumber) % 7)}`;
}

function isMisstep({ expect }: { expect?: Expectation }): boolean {
  return expect !== undefined && (expect.verdict !== "admit" || expect.drift !== undefined);
}
