import { randomUUID } from "node:crypto";
import { CLAUDE } from "./programs.ts";

const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map(({ text }) => text ?? "").join("\n");

function events(block) {
  const isCall = block.type === "tool_use";
  const usage = { input_tokens: 1, output_tokens: 1 };
  const delta = isCall
    ? { type: "input_json_delta", partial_json: JSON.stringify(block.input) }
    : { type: "text_delta", text: block.text };
  return [
    {
      type: "message_start",
      message: {
        id: `msg_${Math.random()}`,
        type: "message",
        role: "assistant",
        model: "scripted",
        content: [],
        usage,
      },
    },
    { type: "content_block_start", index: 0, content_block: { ...block, ...(isCall ? { input: {} } : { text: "" }) } },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: isCall ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

/**
 * Runs the real Claude Code against a scripted model. `scripts` has a generator for each prompt: the first is the
 * user's, and the others are sub-agents'. It yields `[tool, input]`, gets back what the model was shown, and returns its answer.
 * `resume` has an earlier `session`, and the next `prompt`. Gives its trajectory.
 */
export async function converse(machine, { cwd, resume, scripts }) {
  const running = new Map(Object.entries(scripts).map(([prompt, script]) => [prompt, { steps: script() }]));
  let [calls, failure] = [0, undefined];
  const model = await machine.model(async (path, { messages = [], tools = [] }) => {
    if (path.endsWith("count_tokens")) return { input_tokens: 1 };
    const agent = [...running].find(([prompt]) => textOf(messages[0]?.content).includes(prompt))?.[1];
    if (!agent || tools.length === 0 || agent.isDone) return events({ type: "text", text: "Done." });
    const latest = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    const blocks = latest.flatMap(({ content }) => (typeof content === "string" ? { text: content } : content));
    const shown = {
      isError: blocks.some(({ is_error }) => is_error),
      text: blocks.map((block) => block.text ?? textOf(block.content)).join("\n"),
    };
    const { done, value } = await agent.steps.next(shown).catch((error) => ((failure ??= error), { done: true }));
    agent.isDone = done;
    if (done) return events({ type: "text", text: value ?? "Done." });
    // A real model would not know of an argument that the client does not offer.
    const offered = tools.find(({ name }) => name === value[0])?.input_schema.properties;
    const unknown = Object.keys(value[1]).find((name) => offered && !(name in offered));
    if (unknown) failure ??= new Error(`${value[0]} offers no ${unknown}.`);
    return events({ type: "tool_use", id: `toolu_${++calls}`, name: value[0], input: value[1] });
  });
  const allowed =
    "Bash Read Write Edit Glob Grep NotebookEdit Agent Skill Monitor EnterWorktree ExitWorktree mcp__notes";
  const session = resume?.session ?? randomUUID();
  const ran = await machine.run(
    [
      ...CLAUDE,
      "-p",
      resume?.prompt ?? Object.keys(scripts)[0],
      "--permission-mode",
      "acceptEdits",
      "--allowedTools",
      allowed,
      resume ? "--resume" : "--session-id",
      session,
    ],
    {
      cwd,
      env: {
        ...{ ANTHROPIC_BASE_URL: model, ANTHROPIC_API_KEY: "dummy", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
        ...{ DISABLE_TELEMETRY: "1", DISABLE_AUTOUPDATER: "1" },
      },
    },
  );
  if (failure) throw failure;
  const unfinished = [...running].filter(([, { isDone }]) => !isDone).map(([prompt]) => prompt);
  if (ran.status !== 0 || unfinished.length > 0) {
    throw new Error(`Claude Code ended with ${ran.status}, before ${unfinished}.\n${ran.stdout}\n${ran.stderr}`);
  }
  return `claude.${session}`;
}

/** The same on a machine with its own gate. Gives the steps on the ledger. */
export async function runClaude(machine, conversation) {
  return machine.stepsOf(await converse(machine, conversation));
}
