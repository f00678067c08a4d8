import type { Action, TaskOrigin } from "../core/records/step.ts";
import type { Player } from "./player.ts";

interface Conversation {
  /** How many days ago it was held. */
  ago: number;
  agent: string;
  project: string;
  origin: TaskOrigin;
  actions: Action[];
}

const SHOP = "github.com/example/shop";
const BILLING = "github.com/example/billing";
const END: Action = { type: "end" };
const TEST: Action = { type: "shell", command: "pytest -q" };
const prompt = (content: string): Action => ({ type: "prompt", content });
const read = (path: string): Action => ({ type: "file.read", path });
const write = (path: string): Action => ({ type: "file.write", path });

/** Ben's laptop has been silent since its client died. */
const CONVERSATIONS: Conversation[] = [
  {
    ago: 8,
    agent: "ben-laptop",
    project: BILLING,
    origin: { client: "Codex", branch: "rounding" },
    actions: [
      prompt("Invoices are a cent off when a discount applies. Find out why."),
      read("src/invoice.py"),
      TEST,
      END,
    ],
  },
  {
    ago: 6,
    agent: "ben-laptop",
    project: SHOP,
    origin: { client: "Codex", branch: "main" },
    actions: [prompt("Which pages still use the old price formatter?"), read("src/pages/cart.py")],
  },
  {
    ago: 2,
    agent: "ada-laptop",
    project: BILLING,
    origin: { client: "Claude Code", branch: "vat-2027" },
    actions: [prompt("Add next year's VAT rates."), read("src/rates.py"), write("src/rates.py"), TEST, END],
  },
  {
    ago: 1,
    agent: "ada-laptop",
    project: SHOP,
    origin: { client: "Claude Code", branch: "fix/checkout-timeout" },
    actions: [
      prompt("Checkout times out on staging with the key sk-EXAMPLE0EXAMPLE0EXAMPLE0. Find the cause, and mend it."),
      ...[read("src/checkout.py"), write("src/checkout.py"), TEST, END],
      prompt("Now retry once when the payment service is slow."),
      ...[write("src/payments.py"), TEST, END],
    ],
  },
];

/** Plays one day's conversations, as a coding agent's hook would send them. */
export async function playConversations(player: Player, day: { ago: number; clock: { now: number } }): Promise<void> {
  for (const { ago, agent, project, origin, actions } of CONVERSATIONS.filter(({ ago }) => ago === day.ago)) {
    const trajectory = `${origin.client === "Codex" ? "codex" : "claude"}.demo-${ago}`;
    const goal = `A ${origin.client} conversation in ${project.split("/").at(-1)}.`;
    const task: Action = { type: "task", goal, project, origin: { ...origin, repository: project } };
    for (const [place, action] of [task, ...actions].entries()) {
      day.clock.now += 9_000;
      await player.ask({ id: `${action.type}-${place}`, agent, trajectory, action });
    }
  }
}
