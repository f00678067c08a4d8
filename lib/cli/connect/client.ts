import type { JsonObject } from "../../core/records/json.ts";
import type { HookTerms } from "../../sdk/hooks/settings.ts";
import type { Workspace } from "../../sdk/local/workspace.ts";

/** How one project's client reaches the gate. */
export interface Wiring extends HookTerms {
  workspace: Workspace;
  settingsFile: string;
  /** The file with the gate's address and the agent's token. */
  connection: string;
  /** That address, once `connect` has found it. */
  url?: string;
}

/** What `connect` is about to do to a settings file. With `--remove` there is no connection. */
export interface SettingsChange extends Pick<Wiring, "workspace" | "settingsFile"> {
  connection?: string;
  before: JsonObject;
  after: JsonObject;
}

/** A conversation that `doctor` holds in the client's place. */
export interface Trial {
  client: Client;
  settings: JsonObject;
  wiring: Wiring;
  session: string;
}

/** What `connect` and `doctor` know of one agent client. */
export interface Client {
  /** As in `holdfast connect NAME` and `holdfast hook --client NAME`. */
  name: string;
  title: string;
  /** Where its hooks go by default, for `--help`. */
  settingsPlace: string;
  settingsFile(workspace: Workspace): string;
  /** The events that need a hook. */
  events: string[];
  /** The settings with Holdfast in them, or without if there is no wiring. All else is kept. */
  edit(settings: JsonObject, wiring?: Wiring, workspace?: Workspace): JsonObject;
  /** Where one hook serves all projects: its options, in place of `--connection` and `--project`. */
  hookOptions?(): string[];
  /** Where one hook serves all projects: is this one of them? */
  serves?(wiring: Wiring): boolean;
  /** The new text of each file that must change with the settings. Nothing is written. */
  otherFiles?(change: SettingsChange): Record<string, string>;
  /** What would keep the client from asking the gate although the hooks are there, each with how to mend it. */
  faults(settings: JsonObject, wiring: Wiring): string[];
  /** Why its commands are judged by their text, whatever the policy says. Undefined if they can be confined. */
  whyNotConfined(settings: JsonObject, wiring: Wiring): string | undefined;
  /** Writes whatever else the settings rely on, before they are saved. */
  install?(settings: JsonObject, wiring: Wiring): void;
  /** How the client starts a hook's command, if not with `sh -c`. */
  launch?(settings: JsonObject, command: string): { argv: string[]; env: Record<string, string> };
  /** Faults that only a trial shows. `doctor` asks once the hook has proved to work. */
  prove?(settings: JsonObject, wiring: Wiring): Promise<string[]>;
  /** Runs a harmless command confined, for `doctor`. Gives the fault, if that fails. */
  proveConfined?(trial: Trial): Promise<string | undefined>;
  /** What the user has yet to do after `connect`. */
  nextStep?: string;
}
