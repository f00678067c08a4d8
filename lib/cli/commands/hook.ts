import type { Command } from "commander";
import { DEFAULT_SECONDS, MAX_SECONDS } from "../../sdk/hooks/timeouts.ts";

/** For `--help`. The `bin` runs the hook's own small bundle, and never comes here for a tool call. */
export function register(program: Command): void {
  program
    .command("hook")
    .description("answer one hook event of a client from standard input (holdfast connect sets this up)")
    .argument("[client]", "the same as --client")
    .option("--client <name>", "whose event it is, as connect names it", "claude-code")
    .option(
      "--connection <file>",
      'JSON with "url" and "token" (default: $HOLDFAST_TOKEN, your login, or the starter\'s token)',
    )
    .option("--project <dir>", "the folder that paths are relative to (default: $CLAUDE_PROJECT_DIR)")
    .option("--projects <file>", "the list of projects that connect codex keeps; calls in others are not checked")
    .option("--timeout <seconds>", `deny if there is no decision by then; at most ${MAX_SECONDS}`, `${DEFAULT_SECONDS}`)
    .option("--wait <duration>", "wait this long for a person; the hook's timeout in the client must be longer")
    .action(async (): Promise<void> => void (await import("../../sdk/hooks/main.ts")));
}
