import { type Argument, exactText, literal, spellings } from "../argument.ts";
import { doubtGuardedArguments } from "../opaque-arguments.ts";
import { lastSegment } from "../paths.ts";
import type { Program, Programs } from "../program.ts";
import { addGuardedPrefixes, addRun, doubtHiddenCommands, namedLength, plainWords } from "../run-entry.ts";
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
  /** Other spellings of subcommands, by the usual one. `npx` stands for that program. */
  aliases?: Record<string, string>;
  /** For a tool that takes any other word for `run WORD`: its own subcommands. */
  own?: string;
  /** A first word that only picks the tool's own version. */
  toolchain?: RegExp;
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
    // `cargo +nightly fmt`
    else if (at === 0 && tool.toolchain?.test(text)) continue;
    else if (!text.startsWith("-")) break;
    // If it takes a value, the next word is no subcommand.
    else if (!flags.includes(text) && !text.includes("=") && SUBCOMMAND.test(words[at + 1]?.pattern ?? ""))
      findings.doubt("unknown_option");
  }
  return { path, rest: words.slice(at) };
}

/** The usual spelling of a command: `npm install` for `npm i`, and `pnpm run build` for `pnpm build`. */
function usualWords(name: string, { aliases = {}, own }: Tool, path: string[]): string[] {
  const [first, ...others] = path;
  if (name === "bunx") return ["npx", ...path];
  if (first === undefined) return [name];
  const alias = Object.entries(aliases).find(([, list]): boolean => spellings(list).includes(first));
  if (alias) return [...spellings(alias[0] === "npx" ? "npx" : `${name} ${alias[0]}`), ...others];
  const isScript = own !== undefined && !Object.hasOwn(aliases, first) && !spellings(own).includes(first);
  return isScript ? [name, "run", first] : [name, ...path];
}

export function tool(description: Tool): Program {
  const analyse = (name: string, words: Argument[], site: Site): void => {
    const { analysis } = site;
    const { path, rest } = subcommand(description, words, site);
    const [canonical, typed] = [
      [name, ...path, ...plainWords(rest)],
      [name, ...plainWords(words)],
    ];
    const informs = words.length === 1 && exactText(words[0]) === "--version";
    const usual = [
      ...usualWords(name, description, name === "yarn" && words.length === 0 ? ["install"] : path),
      ...plainWords(rest),
    ];
    const named = namedLength(canonical, analysis) > 0;
    const asTyped = !named && namedLength(typed, analysis) > 0;
    analysis.findings.rename([name, ...path]);
    // Even to print its version, a tool may load the project's plugins or its own copy from the project.
    const isVouched = informs || namedLength(usual, analysis) > 0;
    if (isVouched) analysis.opaque(name);
    if (asTyped) addRun(typed, 1, analysis, "project_code");
    else addRun(canonical, 1 + path.length, analysis, isVouched ? undefined : "project_code");
    if (usual.join() !== canonical.join()) addGuardedPrefixes(usual, analysis);
    doubtHiddenCommands([name, ...path], rest, analysis);

    const started = description.starts?.includes(path.slice(0, -1).join(" ")) ? path.at(-1) : undefined;
    const own = words.slice(0, started === undefined ? undefined : words.length - rest.length);
    if (own.some((word: Argument): boolean => description.inline?.test(word.pattern) === true))
      analysis.findings.doubt("inline_code");
    doubtGuardedArguments(own, site);
    if (started !== undefined) analysis.started(lastSegment({ pattern: started }), rest, site);
    // With no script of that name, these tools start the program of that name.
    else if (description.own && usual[1] === "run" && usual[2] !== undefined)
      analysis.invoke([literal(usual[2]), ...rest], { ...site, analysis: { ...analysis, isStarted: true } });
  };
  return { analyse };
}

const NODE_OPTIONS = {
  flags: "-s --silent -g --global -y --yes -r --recursive --workspaces --if-present --no-install --",
  texts: "-C -w -F -p --prefix --workspace --filter --dir --cwd --package",
};

const NODE_PACKAGES: Tool = {
  ...NODE_OPTIONS,
  depth: 1,
  deeper: "run run-script exec dlx x",
  starts: ["exec", "dlx", "x"],
  inline: /^(?:-c|--call|--shell-mode|--script-shell|--node-options)\b/,
};

const PACKAGE_COMMANDS = `access add adduser audit bin bugs cache ci completion config create dedupe deprecate dist-tag dlx
  docs exec help home import info init install licenses link list login logout outdated owner pack patch patch-commit
  ping pkg profile publish rebuild remove repo run search set show star stars team test token uninstall unlink
  unpublish unstar up update upgrade v version view whoami why x`;

const RUNTIME: Tool = {
  depth: 1,
  deeper: "run task",
  inline: /^(?:-e|-p|--eval|--print|eval|exec|repl|-)$|^--(?:eval|print)=/,
};

export const PROJECT_TOOLS: Programs = {
  [`pytest py.test tox nox mypy pyright black flake8 pylint isort jest vitest mocha tsc eslint prettier rspec rubocop phpunit
    cmake ctest ninja mvn gradle rustc gcc g++ cc clang javac java`]: tool({ depth: 0 }),
  "make gmake": tool({ depth: 0, inline: /^(?:--eval|-E|SHELL=)|\$[({]shell|!=/ }),
  npm: tool({
    ...NODE_PACKAGES,
    aliases: {
      install: "i in ins inst add",
      ci: "clean-install",
      uninstall: "un unlink remove rm r",
      test: "t tst",
      run: "run-script rum urn",
      "run start": "start",
      npx: "exec x",
      ls: "list la ll",
      view: "info show v",
    },
  }),
  pnpm: tool({
    ...NODE_PACKAGES,
    aliases: {
      install: "i",
      remove: "rm un uninstall",
      test: "t tst",
      run: "run-script",
      list: "ls la ll",
      npx: "exec dlx",
    },
    own: `${PACKAGE_COMMANDS} approve-builds c cat-file cat-index deploy dislink doctor edit env fetch find-hash get
      ignored-builds install-test it ln m multi patch-remove prefix prune rb recursive root s se self-update server
      set-script setup store`,
  }),
  yarn: tool({
    ...NODE_PACKAGES,
    aliases: { npx: "exec dlx" },
    own: `${PACKAGE_COMMANDS} autoclean check constraints explain generate-lock-entry global node npm plugin policies
      stage tag unplug upgrade-interactive versions workspace workspaces`,
  }),
  "npx bunx uvx": tool({ ...NODE_OPTIONS, depth: 1, starts: [""], inline: /^(?:-c|--call)\b/ }),
  deno: tool(RUNTIME),
  bun: tool({
    ...RUNTIME,
    deeper: "run x",
    starts: ["x"],
    aliases: { install: "i", add: "a", remove: "rm", npx: "x" },
    own: `${PACKAGE_COMMANDS} build c eval feedback pm repl`,
  }),
  "uv poetry pipenv pdm hatch bundle": tool({
    depth: 1,
    deeper: "run exec pip tool",
    starts: ["run", "exec"],
    flags: "-q --quiet --frozen --locked --no-sync --all-extras --dev --",
    texts: "-p --python --with --extra --group",
  }),
  cargo: tool({
    depth: 1,
    flags: "-q -v --quiet --locked --offline",
    toolchain: /^\+(?:stable|beta|nightly|\d)[\w.-]*$/,
  }),
  "pip pip3 go dotnet composer gem terraform helm brew apt apt-get yum dnf": tool({
    depth: 1,
    flags: "-q -v -y --quiet --locked --offline",
  }),
  "docker podman": tool({
    depth: 1,
    deeper: "compose container image volume network system buildx",
    texts: "-f -p --file --context",
  }),
  kubectl: tool({ depth: 1, texts: "-n --namespace --context" }),
  glab: tool({
    depth: 1,
    deeper: "pr mr issue repo run release workflow gist auth secret label search",
    texts: "-R --repo",
  }),
};
