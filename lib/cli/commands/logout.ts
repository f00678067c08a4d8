import type { Command } from "commander";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { loginFolder } from "../../sdk/local/credentials.ts";
import { LoginStore } from "../../sdk/login/store.ts";
import { chosenGate, endAgent, forgetLogin } from "../login/saved.ts";
import { oneLine, print } from "../output.ts";

export function register(program: Command): void {
  program
    .command("logout")
    .description("end this machine's enrolled agent, and delete its token and key")
    .argument("[url]", "the gate's address (default: $HOLDFAST_URL, or that of your last login)")
    .option("--forget", "only delete them here, for a gate that is gone")
    .action(logout);
}

async function logout(typed: string | undefined, { forget }: { forget?: boolean }): Promise<void> {
  const url = chosenGate(typed);
  if (forget) {
    forgetLogin(url);
    return print(`No login to ${url} is kept here now. The gate was not told, so end the agent on its Agents page.`);
  }
  const login = new LoginStore(loginFolder(url)).read();
  if (!login) return print(`This machine is not logged in to ${url}.`);
  await endAgent(login).catch((error: unknown) => {
    if (!isHoldfastError(error)) throw error;
    const advice = "The login is kept. To delete it here without the gate, add --forget.";
    throw new HoldfastError(error.code, `The gate did not end ${login.state.agent}. ${error.message} ${advice}`);
  });
  forgetLogin(url);
  print(oneLine(`Logged out of ${url}. ${login.state.agent} has ended, and its token and key are deleted.`));
  print("In a project that is still connected, every call is denied until you log in or run connect with --remove.");
}
