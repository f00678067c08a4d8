import { type Argument, exactText, spellings } from "../argument.ts";
import { lastSegment } from "../paths.ts";
import type { Program, Programs } from "../program.ts";
import { addRun, doubtHiddenCommands, namedLength, plainWords } from "../run-entry.ts";
import type { Site } from "../shell-state.ts";

/** A program whose effect depends on the project's own code or settings, so that only its name can be judged. */
interface Tool {
  /** How many subcommand words it has. */
  depth: number;
  /** Subcommands that have one more word, as `run` does in `npm run build`. */
  deeper?: string;
  /** Subcommands that start another program. The empty string stands for the tool itself. */
  starts?: string[];
  /** Options that may stand among the subcommand words, without a value and with one. */
  flags?: string;
  texts?: string;
  /** An option or subcommand whose value is code. */
  inline?: RegExp;
}

const SUBCOMMAND = /^[\w@][\w@:./+-]{0,63}$/;

/** The subcommand words, and the arguments after them. */
function subcommand(
  tool: Tool,
  words: Argument[],
  { analysis: { findings } }: Site,
): { path: string[]; rest: Argument[] } {
  const [flags, texts, deeper] = [tool.flags, tool.texts, tool.deeper].map(spellings) as [string[], string[], string[]];
  const path: string[] = [];
  let at = 0;
  for (; at < words.length && path.length < tool.depth + (deeper.includes(path[0] ?? "") ? 1 : 0); at += 1) {
    const text = exactText(words[at]);
    if (text === undefined) findings.doubtUnnamed("unresolved_expansion");
    else if (texts.includes(text)) at += 1;
    else if (SUBCOMMAND.test(text)) path.push(text);
    else if (!text.startsWith("-")) break;
    // If it takes a value, the next word is no subcommand.
    else if (!flags.includes(text) && !text.includes("=") && SUBCOMMAND.test(words[at + 1]?.pattern ?? ""))
      findings.doubt("unknown_option");
  }
  return { path, rest: words.slice(at) };
}

function tool(description: Tool): Program {
  const analyse = (name: string, words: Argument[], site: Site): void => {
    const { analysis } = site;
    const { path, rest } = subcommand(description, words, site);
    const [canonical, typed] = [
      [name, ...path, ...plainWords(rest)],
      [name, ...plainWords(words)],
    ];
    const informs = words.length === 1 && exactText(words[0]) === "--version";
    const named = namedLength(canonical, analysis) > 0;
    const asTyped = !named && namedLength(typed, analysis) > 0;
    analysis.findings.rename([name, ...path]);
    // Even to print its version, a tool may load the project's plugins or its own copy from the project.
    if (informs) analysis.opaque(name);
    if (asTyped) addRun(typed, 1, analysis, "project_code");
    else addRun(canonical, 1 + path.length, analysis, informs ? undefined : "project_code");
    doubtHiddenCommands([name, ...path], rest, analysis);

    const started = description.starts?.includes(path.slice(0, -1).join(" ")) ? path.at(-1) : undefined;
    const own = words.slice(0, started === undefined ? undefined : words.length - rest.length);
    if (own.some((word: Argument): boolean => description.inline?.test(word.pattern) === true))
      analysis.findings.doubt("inline_code");
    if (started !== undefined) analysis.started(lastSegment({ pattern: started }), rest, site);
  };
  return { analyse };
}

const NODE_OPTIONS = {
  flags: "-s --silent -g --global -y --yes -r --recursive --workspaces --if-present --no-install --",
  texts: "-C -w -F -p --prefix --workspace --filter --dir --cwd --package",
};

export const PROJECT_TOOLS: Programs = {
  [`pytest py.test tox nox mypy pyright black flake8 pylint isort jest vitest mocha tsc eslint prettier rspec rubocop phpunit
    cmake ctest ninja mvn gradle rustc gcc g++ cc clang javac java`]: tool({ depth: 0 }),
  "make gmake": tool({ depth: 0, inline: /^(?:--eval|-E|SHELL=)|\$[({]shell|!=/ }),
  "npm pnpm yarn": tool({
    ...NODE_OPTIONS,
    depth: 1,
    deeper: "run run-script exec dlx x",
    starts: ["exec", "dlx", "x"],
    inline: /^(?:-c|--call|--shell-mode|--script-shell|--node-options)\b/,
  }),
  "npx bunx uvx": tool({ ...NODE_OPTIONS, depth: 1, starts: [""], inline: /^(?:-c|--call)\b/ }),
  "bun deno": tool({
    depth: 1,
    deeper: "run task",
    inline: /^(?:-e|-p|--eval|--print|eval|exec|repl|-)$|^--(?:eval|print)=/,
  }),
  "uv poetry pipenv pdm hatch bundle": tool({
    depth: 1,
    deeper: "run exec pip tool",
    starts: ["run", "exec"],
    flags: "-q --quiet --frozen --locked --no-sync --all-extras --dev --",
    texts: "-p --python --with --extra --group",
  }),
  "pip pip3 cargo go dotnet composer gem terraform helm brew apt apt-get yum dnf": tool({
    depth: 1,
    flags: "-q -v -y --quiet --locked --offline",
  }),
  "docker podman": tool({
    depth: 1,
    deeper: "compose container image volume network system buildx",
    texts: "-f -p --file --context",
  }),
  kubectl: tool({ depth: 1, texts: "-n --namespace --context" }),
  "gh glab": tool({
    depth: 1,
    deeper: "pr mr issue repo run release workflow gist auth secret label search",
    texts: "-R --repo",
  }),
};
