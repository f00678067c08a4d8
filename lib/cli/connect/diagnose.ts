import { existsSync } from "node:fs";
import { randomHex } from "../../core/crypto/hash.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import type { JsonObject } from "../../core/records/json.ts";
import { hookCommands, ourHooks, unmatchedEvents } from "../../sdk/hooks/settings.ts";
import { shellWords } from "../../sdk/hooks/shell-words.ts";
import { CLIENT_SECONDS, waitMilliseconds } from "../../sdk/hooks/timeouts.ts";
import { type Credentials, readConnectionFile } from "../../sdk/local/credentials.ts";
import { realPath } from "../../sdk/local/workspace.ts";
import { LoginStore } from "../../sdk/login/store.ts";
import { describeFailure } from "../failure.ts";
import { signingOf } from "./agent-key.ts";
import { awaitsFounding, confinementLine, FOUNDING_ADVICE, type Listing, readListing, waitLine } from "./check-gate.ts";
import type { Client, Trial, Wiring } from "./client.ts";
import { gatesWithToken } from "./find-gate.ts";
import { gitCautions } from "./out-of-git.ts";
import { probeHook, sendEvent } from "./probe.ts";
import { readSettings } from "./settings-file.ts";
import { optionIn, wiringFor } from "./wiring.ts";

export interface Finding {
  kind: "ok" | "note" | "fault";
  text: string;
}

export interface Diagnosis {
  title: string;
  isConnected: boolean;
  findings: Finding[];
}

const ok = (text: string): Finding => ({ kind: "ok", text });
const note = (text: string): Finding => ({ kind: "note", text });
const fault = (text: string): Finding => ({ kind: "fault", text });

const TRIAL_PROMPT = "A test by holdfast doctor, which expects one block.";
const WITHOUT_HOOK = {
  UserPromptSubmit: "trajectories do not show what you asked",
  SessionEnd: "trajectories do not end when you leave",
};

function reconnect({ name }: Client): string {
  return `Run: holdfast connect ${name}`;
}

/** A client lets the call through when it gives up on a hook, so the hook's wait must end well before that. */
function checkWait(client: Client, settings: JsonObject): Finding {
  // Both clients allow ten minutes unless the settings say otherwise.
  const { command, timeout = 600 } = ourHooks(settings, "PreToolUse")[0]!;
  const wait = optionIn(String(command), "--wait");
  if (wait === undefined) return note(`A call waits only some seconds for a person. ${reconnect(client)}`);
  try {
    if (Number(timeout) < waitMilliseconds(wait) / 1000 + CLIENT_SECONDS)
      return fault(`The hook waits ${wait}, but the client gives up after ${timeout} seconds. ${reconnect(client)}`);
    return ok(waitLine(wait));
  } catch (error) {
    return fault(`The hook's --wait is wrong. ${describeFailure(error)} ${reconnect(client)} --wait 10m`);
  }
}

/** What keeps the hook's command from starting, or has it judge another folder. */
function commandFaults({ command, workspace }: Wiring): string[] {
  const words = shellWords(command) ?? [];
  const gone = words.slice(0, words.indexOf("hook")).filter((word) => word.startsWith("/") && !existsSync(word));
  const project = optionIn(command, "--project");
  return [
    ...gone.map((path) => `The hook starts ${path}, which is gone. Node or Holdfast has moved.`),
    ...(project && realPath(project) !== workspace.root
      ? [`The hook is for ${project}. The project has been moved or copied.`]
      : []),
  ];
}

function describeExpiry({ login }: Credentials): string {
  const expires = login && new LoginStore(login).read()?.state.expires;
  return expires ? ` The login renews itself when used, and would otherwise expire at ${expires}.` : "";
}

function checkSigning(client: Client, credentials: Credentials, listing: Listing): Finding {
  const { state, text } = signingOf(credentials, listing);
  if (state === "signed") return ok(text);
  if (state === "refused") return fault(text);
  return note(
    `${text} ${state === "keyless" ? "" : "If no motion for that is open, propose it again. "}${reconnect(client)}`,
  );
}

async function checkGate(
  client: Client,
  { connection }: Wiring,
): Promise<{ finding: Finding; signing?: Finding; listing?: Listing }> {
  let url: string | undefined;
  let isLogin = false;
  try {
    const credentials = readConnectionFile(connection);
    url = credentials.url;
    isLogin = credentials.login !== undefined;
    const listing = await readListing(credentials);
    if (listing) {
      const finding = ok(`The gate at ${url} knows the token as ${listing.agent}'s.${describeExpiry(credentials)}`);
      // Asking may have rotated a login's key.
      return { listing, finding, signing: checkSigning(client, readConnectionFile(connection), listing) };
    }
    if (isLogin) return { finding: fault(`No gate answers at ${url}, so every call is denied. Check your network.`) };
    if (await awaitsFounding(url))
      return { finding: fault(`The gate at ${url} denies every call. ${FOUNDING_ADVICE}`) };
    const [running] = await gatesWithToken(credentials.token);
    const advice = running ? `One is running at ${running.url}. ${reconnect(client)}` : "Start it with: holdfast serve";
    return { finding: fault(`No gate answers at ${url}, so every call is denied. ${advice}`) };
  } catch (error) {
    const cause = describeFailure(error).replace(/\.?$/, ".");
    if (isLogin || (url === undefined && isHoldfastError(error, "unauthenticated"))) {
      return { finding: fault(`Every call is denied. ${cause}`) };
    }
    if (url === undefined) return { finding: fault(`The token's file cannot be read. ${cause} ${reconnect(client)}`) };
    const advice = isHoldfastError(error, "forbidden")
      ? "Add that with holdfast propose."
      : `Set HOLDFAST_TOKEN to a token of its policy, or name another gate with --url. ${reconnect(client)}`;
    return { finding: fault(`The gate at ${url} does not accept the agent. ${cause} ${advice}`) };
  }
}

async function checkProbe(trial: Trial, listing: Listing): Promise<Finding> {
  const { client } = trial;
  const probed = await probeHook(trial);
  switch (probed.outcome) {
    case "refused":
      return ok(`The hook asked about \`${probed.command}\`, and the gate refused it.`);
    case "stopped":
      return fault(
        `The gate refuses the agent's conversations. ${probed.cause} An authority can lift that on the dashboard.`,
      );
    case "failed":
      return fault(`The hook fails. ${probed.cause} If the gate is in order, connect again. ${reconnect(client)}`);
    case "admitted":
      return fault(
        listing.isTrial
          ? `Nothing is refused, because ${listing.agent} is on a trial run. To enforce the rules, drop its mode: observe.`
          : `\`${probed.command}\` was not refused, so the agent can read its own token. Narrow the scope of role ${listing.role}.`,
      );
  }
}

/** The rules hold without these hooks, so a lack is no fault. */
function checkNoteHooks(client: Client, settings: JsonObject, { settingsFile }: Wiring): Finding[] {
  return Object.entries(WITHOUT_HOOK)
    .filter(([event]) => hookCommands(settings, event).length === 0)
    .map(([event, lack]) => note(`${settingsFile} has no hook at ${event}, so ${lack}. ${reconnect(client)}`));
}

async function checkWiring(client: Client, settings: JsonObject, wiring: Wiring): Promise<Finding[]> {
  const { settingsFile } = wiring;
  const missing = unmatchedEvents(settings, client.events);
  const lacking = missing.length > 0 ? [`${settingsFile} has no hook for every call at ${missing.join(", ")}.`] : [];
  const broken = commandFaults(wiring);
  const { finding, signing, listing } = await checkGate(client, wiring);
  const findings = [
    ...(lacking.length > 0 ? [] : [ok(`The hooks are in ${settingsFile}.`)]),
    ...[...lacking, ...broken].map((cause) => fault(`${cause} ${reconnect(client)}`)),
    ...client.faults(settings, wiring).map(fault),
    checkWait(client, settings),
    ...checkNoteHooks(client, settings, wiring),
    ...gitCautions(settingsFile).map(note),
    finding,
    ...(signing ? [signing] : []),
  ];
  if (!listing || signing?.kind === "fault" || broken.length > 0) return findings;
  const trial = { client, settings, wiring, session: `doctor-${randomHex(8)}` };
  await sendEvent(trial, { hook_event_name: "UserPromptSubmit", prompt: TRIAL_PROMPT });
  const tried = await holdTrial(trial, listing);
  await sendEvent(trial, { hook_event_name: "SessionEnd" });
  return [...findings, ...tried];
}

async function holdTrial(trial: Trial, listing: Listing): Promise<Finding[]> {
  const { client, settings, wiring } = trial;
  const probed = await checkProbe(trial, listing);
  if (probed.kind === "fault") return [probed];
  const unproved = (await client.prove?.(settings, wiring)) ?? [];
  if (unproved.length > 0) return [probed, ...unproved.map(fault)];
  const problem = client.whyNotConfined(settings, wiring);
  const line = confinementLine(problem, listing);
  if (problem !== undefined || !listing.confines) return [probed, note(line)];
  const failure = await client.proveConfined?.(trial);
  return [probed, failure === undefined ? ok(line) : fault(failure)];
}

/** Checks one client's wiring as its settings have it, which may not be what `connect` would write today. */
export async function diagnose(client: Client, options: { project: string; settings?: string }): Promise<Diagnosis> {
  const expected = wiringFor(client, options);
  const title = `${client.title} in ${expected.workspace.root}`;
  let settings: JsonObject;
  try {
    ({ settings } = await readSettings(expected.settingsFile));
  } catch (error) {
    return {
      title,
      isConnected: client.serves?.(expected) ?? true,
      findings: [fault(`${describeFailure(error)} Mend the file, or the client may ignore it.`)],
    };
  }
  const [command] = hookCommands(settings, "PreToolUse");
  const connection = optionIn(command ?? "", "--connection");
  // A hook that serves many projects names no connection.
  if (
    command === undefined ||
    client.serves?.(expected) === false ||
    (connection === undefined && !existsSync(expected.connection))
  ) {
    const cause = `${expected.settingsFile} has no hook of Holdfast's for this project, so nothing is checked.`;
    return { title, isConnected: false, findings: [fault(`${cause} ${reconnect(client)}`)] };
  }
  const wiring = { ...expected, command, connection: connection ?? expected.connection };
  return { title, isConnected: true, findings: await checkWiring(client, settings, wiring) };
}
