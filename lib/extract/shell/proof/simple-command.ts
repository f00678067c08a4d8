import type { Command, ParsedScript, WordPart } from "unbash";
import { type Argument, exactText } from "../argument.ts";
import { assertNoRedefinition, fixedWords, NothingProven, withOptions } from "./builtins.ts";
import { ALL_OPTIONS, anyStatus, either, type FactTable, meet, OPTIONS, type Status, UNREACHED } from "./facts.ts";
import { type Facts, without } from "./facts.ts";
import { checked, mayExit, script, type Shell } from "./follow.ts";
import { isShell, mayBeIdle, mayFailItself, passesStatusOn } from "./programs.ts";
import type { Trace, Visit } from "./trace.ts";

export const NEW_SHELL: Facts = OPTIONS.errexit.off | OPTIONS.pipefail.off;

/** Builtins that cannot end the shell by failing. */
const HARMLESS = /^(?:echo|printf|cd|pwd|test|\[|pushd|popd|wait)$/;

/** The script of `name=$(…)`, whose status is the assignment's. */
function assignedScript({ prefix: [only, ...others] }: Command): ParsedScript | undefined {
  if (only?.type !== "Assignment" || only.value.type !== "Word" || only.index || others.length > 0) return undefined;
  const parts = (only.value.parts ?? []).flatMap((part): readonly WordPart[] =>
    part.type === "DoubleQuoted" ? part.parts : [part],
  );
  return parts.length === 1 && parts[0]!.type === "CommandExpansion" ? parts[0]!.script : undefined;
}

function mayFailToExpand({ name, prefix, suffix }: Command): boolean {
  return [...(name ? [name] : []), ...prefix, ...suffix].some((part) => {
    const text = "text" in part ? part.text : part.type === "HereDoc" ? part.body.text : part.target?.text;
    return /\$(?!\?)/.test(text ?? "");
  });
}

/** Follows simple commands, by what the walk found that each starts. */
export class SimpleCommands {
  readonly #trace: Trace;
  readonly #table: FactTable;

  constructor(trace: Trace, table: FactTable) {
    this.#trace = trace;
    this.#table = table;
  }

  readonly follow = (node: Command, before: Status, shell: Shell): Status => {
    const facts = anyStatus(before);
    const all = fixedWords(node);
    const start = all.findIndex((word) => !/^(?:command|builtin|exec|-p|--)$/.test(word ?? ""));
    const words = start < 0 ? [] : all.slice(start);
    assertNoRedefinition(words, node.args.at(-1)?.text.replace(/["']/g, "") ?? "");
    if (mayFailToExpand(node)) mayExit(shell, { failed: facts });
    if (/^(?:exit|return)$/.test(words[0] ?? "")) return this.#exit(node, words, before, shell);

    const status = this.#status(node, words, facts, shell);
    if (words.length === 0 || !all.slice(0, start).includes("exec")) return checked(status, shell);
    mayExit(shell, status);
    // If a redirection fails, bash goes on.
    return node.redirects.length > 0 ? { ok: UNREACHED, failed: facts } : either(UNREACHED);
  };

  #exit(node: Command, [name, code, ...extra]: (string | undefined)[], before: Status, shell: Shell): Status {
    const facts = anyStatus(before);
    const isPlain = name === "exit" && node.name?.value === name && node.prefix.length + extra.length === 0;
    if (!isPlain || node.redirects.length > 0) {
      mayExit(shell, either(facts));
      return either(facts);
    }
    if (/^(?:|\$\?|"\$\?")$/.test(node.args[0]?.text ?? "")) mayExit(shell, before);
    else if (!/^\d{1,9}$/.test(code ?? "")) mayExit(shell, either(facts));
    else mayExit(shell, Number(code) % 256 === 0 ? { ok: facts } : { failed: facts });
    return either(UNREACHED);
  }

  #status(node: Command, words: (string | undefined)[], facts: Facts, shell: Shell): Status {
    const [name, ...rest] = words;
    const visits = this.#trace.commands.get(node) ?? [];
    const programs = visits.map(({ inner }) => inner.filter((visit) => visit.words));
    // A name that is known only when it runs may be `exit` or `eval`.
    const isProgram = programs.length > 0 && programs.every(([one]) => exactText(one?.words?.[0]) !== undefined);
    if (words.length > 0 && name === undefined && !isProgram) throw new NothingProven();
    if (name === "kill") mayExit(shell, { failed: facts });

    const isPlain = node.redirects.length === 0;
    if (!isProgram && !HARMLESS.test(name ?? "")) {
      if (isPlain && (name === "true" || name === ":")) return { ok: facts, failed: UNREACHED };
      if (isPlain && name === "false") return { ok: UNREACHED, failed: facts };
      if (name === "set") {
        if (shell.isInLoop || !isPlain) throw new NothingProven();
        return { ok: withOptions(facts, rest), failed: UNREACHED };
      }
      const assigned = node.name || !isPlain ? undefined : assignedScript(node);
      if (assigned) return this.#substitution(assigned, facts, shell);
      mayExit(shell, { failed: facts });
    }
    const shown = visits.map((visit, place): Status => {
      const [program, ...others] = programs[place]!;
      const ran = program && others.length === 0 ? this.#program(program, shell) : either(0n);
      const own = this.#table.statusOf(visit.entries);
      return { ok: facts | own.ok | ran.ok, failed: facts | own.failed | ran.failed };
    });
    return shown.length > 0 ? shown.reduce(meet) : either(facts);
  }

  #substitution(assigned: ParsedScript, facts: Facts, shell: Shell): Status {
    // Shells differ on whether it inherits `set -e`.
    const { ok, failed } = script(assigned, without(facts, OPTIONS.errexit.on), { ...shell, errexit: "may act" });
    const options = facts & ALL_OPTIONS;
    return { ok: ok | options, failed: failed | options };
  }

  /** What a program's status shows, of itself and of what it runs. */
  #program(visit: Visit, shell: Shell): Status {
    const words = visit.words ?? [];
    const [inner, ...others] = visit.inner;
    const own = inner?.words ? words.slice(0, Math.max(1, words.length - inner.words.length)) : words;
    if (mayBeIdle(visit, own)) return either(0n);
    const status = this.#table.statusOf(visit.entries);
    if (!inner || others.length > 0) return status;
    let ran = either(0n);
    if (inner.words && passesStatusOn(visit, own)) {
      // A runner's entry names its program, so it is idle if that is.
      if (mayBeIdle(inner, inner.words) && inner.inner.length === 0) return ran;
      ran = this.#program(inner, shell);
    } else if (inner.script && isShell(visit)) {
      const start = withOptions(NEW_SHELL, shellOptions(words));
      ran = script(inner.script, start, { ...shell, errexit: "acts", isInLoop: false });
    }
    // Its program may be sure to succeed, and yet not be there to start.
    const failed = mayFailItself(visit) || ran.failed === UNREACHED ? 0n : ran.failed;
    return { ok: status.ok | ran.ok, failed: status.failed | failed };
  }
}

/** Those of a shell's options that `set` takes too. */
function shellOptions([, ...words]: Argument[]): string[] {
  const texts = words.map((word) => exactText(word) ?? "");
  const end = texts.findIndex((text, at) => !text.startsWith("-") && !/^-[a-z]*o/.test(texts[at - 1] ?? ""));
  return texts
    .slice(0, end)
    .filter((text) => !text.startsWith("--"))
    .map((text) => (text.startsWith("-") ? text.replace(/[clo]/g, "") + (text.includes("o") ? "o" : "") : text));
}
