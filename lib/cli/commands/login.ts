import type { Command } from "commander";
import { LAPTOP_NAME } from "../../core/records/enrolment.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { defaultLoginFile, loginFolder, latestLoginUrl } from "../../sdk/local/credentials.ts";
import { type Login, LoginStore } from "../../sdk/login/store.ts";
import { saveCredentials } from "../adapters.ts";
import { openInBrowser } from "../login/browser.ts";
import { PendingLogin } from "../login/request.ts";
import { chosenGate, endAgent, rotateLogin } from "../login/saved.ts";
import { oneLine, print, shellWord, warn } from "../output.ts";

interface Options {
  role?: string;
  name?: string;
  browser: boolean;
}

export function register(program: Command): void {
  program
    .command("login")
    .description("enrol this machine at your team's gate, confirmed in the browser")
    .argument("[url]", "the gate's address (default: $HOLDFAST_URL, or that of your last login)")
    .option("--role <role>", "the role to ask for, where you may enrol several")
    .option("--name <name>", "what the ledger calls this machine, for ever (default: its host name)")
    .option("--no-browser", "only print the address to open")
    .action(login);
}

/** With its rotation finished if the gate allows, so that its key is the one that the gate knows. */
async function earlierLogin(url: string): Promise<Login | undefined> {
  try {
    const saved = new LoginStore(loginFolder(url)).read();
    return saved?.next ? await rotateLogin(url).catch(() => saved) : saved;
  } catch (error) {
    // Logging in is how a damaged one is mended.
    if (isHoldfastError(error, "invalid")) return undefined;
    throw error;
  }
}

async function askPerson(pending: PendingLogin, options: Options & { earlier?: Login }): Promise<Login> {
  const { url, code } = pending;
  const started = await pending.start(options);
  print(`To enrol this machine, open\n\n  ${oneLine(started.url)}\n\nand check that the page shows the code ${code}.`);
  print(`If you sign with a key file: holdfast enrol ${code} --url ${shellWord(url)} --key FILE`);
  if (options.browser) openInBrowser(started.url);
  print("\nWaiting for you to confirm…");
  return pending.loginWith(await pending.awaitPerson(started));
}

/** Takes up what an interrupted login left, since its code may be confirmed already or be on the person's screen. */
async function enrol(url: string, options: Options & { earlier?: Login }): Promise<[PendingLogin, Login]> {
  const left = PendingLogin.left(url);
  const found = await left?.state();
  // It may have been saved just before a crash.
  if (left && found?.status === "enrolled" && left.secrets.token !== options.earlier?.token) {
    const live = await left.liveCredential();
    if (live) return [left, left.loginWith(live)];
  }
  try {
    if (left && found?.status === "pending") return [left, await askPerson(left, options)];
  } catch (error) {
    // It asked for another role or name.
    if (!isHoldfastError(error, "conflict")) throw error;
  }
  const pending = PendingLogin.create(url);
  return [pending, await askPerson(pending, options)];
}

async function login(typed: string | undefined, options: Options): Promise<void> {
  if (!typed && !process.env.HOLDFAST_URL && !latestLoginUrl()) {
    throw new HoldfastError("invalid", "Name your team's gate, as in: holdfast login https://holdfast.example.com");
  }
  if (options.name !== undefined && !LAPTOP_NAME.test(options.name)) {
    throw new HoldfastError("invalid", "--name is at most 32 letters, digits, hyphens and underscores.");
  }
  const url = chosenGate(typed);
  const earlier = await earlierLogin(url);
  const [pending, saved] = await enrol(url, { ...options, earlier });

  const folder = loginFolder(url);
  new LoginStore(folder).replace(saved);
  saveCredentials(defaultLoginFile(), { url, token: saved.token, login: folder });
  pending.remove();

  const { agent, person, role } = saved.state;
  const isSame = earlier?.state.agent === agent;
  print(oneLine(`${isSame ? "Still enrolled" : "Enrolled"} as ${agent}, owned by ${person}, in role ${role}.`));
  print(`Its token and key renew themselves while you use them. They are in ${folder}`);
  if (earlier && !isSame) {
    // Nothing holds its key any more, and it would count against the person's limit until it expires.
    await endAgent(earlier).catch(() => undefined);
    print(oneLine(`It takes the place of ${earlier.state.agent}, so start new conversations.`));
  }
  if (process.env.HOLDFAST_TOKEN) warn("Note: HOLDFAST_TOKEN is set, and is used in place of this login. Unset it.");
  if (earlier) return print("\nThe projects that you have connected use this login from now on.");
  print("\nNext, in your project:  holdfast connect claude-code");
  print("                    or  holdfast connect codex");
}
