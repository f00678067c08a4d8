import { type Decision, hasHappened } from "../../core/records/decision.ts";
import { isJsonObject, type Json, type JsonObject, own } from "../../core/records/json.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { Grant } from "../grant.ts";
import type { Holdfast } from "../holdfast.ts";
import { citable, type Reported, subjectOf } from "../local/evidence.ts";
import type { Workspace } from "../local/workspace.ts";
import type { Outcome } from "../outcome.ts";
import { Refusal } from "../refusal.ts";

/** Reports what came of an admitted call. */
export type Report = (outcome: Outcome) => Promise<void>;

const RESULTS_KEPT = 500;

/** Judges one MCP server's tool calls, as steps of one trajectory. */
export class ToolGate {
  readonly #holdfast: Holdfast;
  readonly #workspace: Workspace;
  readonly #open: () => Promise<Grant>;
  #grant?: Promise<Grant>;
  #tools?: NonNullable<Policy["tools"]>;
  #results: Reported[] = [];

  constructor(holdfast: Holdfast, workspace: Workspace, open: () => Promise<Grant>) {
    this.#holdfast = holdfast;
    this.#workspace = workspace;
    this.#open = open;
  }

  /** Throws unless the call may go ahead. */
  async admit(name: string, args: JsonObject): Promise<Report> {
    // Opened by the first call, and again by the next if that fails: the gate may start after the client.
    const grant = await (this.#grant ??= this.#open().catch((error: unknown) => {
      this.#grant = undefined;
      throw error;
    }));
    this.#tools ??= (await this.#holdfast.policy()).policy.tools ?? {};
    const action = { type: "tool", name, args: this.#located(name, args), workspace: this.#workspace.field } as const;
    const decision = await grant.ask(action, { evidence: citable(this.#results) });
    if (decision.changes?.some(({ section }) => section === "tools")) this.#tools = undefined;
    if (!hasHappened(decision)) throw new Refusal(decision);
    return (outcome) => this.#report(grant, decision, subjectOf(action), outcome);
  }

  async #report(grant: Grant, step: Decision, subject: string, { ok, content = "" }: Outcome): Promise<void> {
    const id = await grant.report(step.id, { ok, content: this.#workspace.shortenPaths(content) });
    this.#results = [...this.#results.slice(-RESULTS_KEPT), { id, subject }];
  }

  /** The arguments, with each that the policy maps to a path replaced by where it really leads. */
  #located(tool: string, args: JsonObject): JsonObject {
    const { read = [], write = [], delete: deleted = [] } = own(this.#tools, tool) ?? {};
    let takesFolder = false;
    const withSources = replacePaths(args, new Set([...read, ...deleted]), (path) => {
      const located = this.#workspace.locate(path);
      takesFolder ||= located.endsWith("/");
      return located;
    });
    // Moving or copying a folder writes all that is below the destination, which may not exist yet.
    return replacePaths(withSources, new Set(write), (path) =>
      this.#workspace.locate(path).replace(/\/?$/, (slash) => (takesFolder ? "/" : slash)),
    );
  }
}

/** `names` are as in the policy's `tools`: a dotted one reaches into nested arguments, and lists are looked through. */
function replacePaths(args: JsonObject, names: Set<string>, replace: (path: string) => string): JsonObject {
  const visit = (value: Json, name: string): Json => {
    if (Array.isArray(value)) return value.map((item) => visit(item, name));
    if (typeof value === "string") return names.has(name) ? replace(value) : value;
    return isJsonObject(value) ? members(value, `${name}.`) : value;
  };
  const members = (object: JsonObject, prefix: string): JsonObject =>
    Object.fromEntries(Object.entries(object).map(([key, value]) => [key, visit(value, prefix + key)]));
  return members(args, "");
}
