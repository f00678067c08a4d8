import { HoldfastError } from "../../core/records/errors.ts";
import { ID_PATTERN } from "../../core/records/names.ts";
import { millisecondsOf } from "../await-answer.ts";

export interface ExecArguments {
  argv: string[];
  confine?: boolean;
  trajectory?: string;
  subject?: string;
  wait?: string;
  workspace?: string;
  url?: string;
  connection?: string;
}

const WITH_VALUE = /^--(trajectory|subject|wait|workspace|url|connection)(?:=(.*))?$/s;

function invalid(message: string): HoldfastError {
  return new HoldfastError("invalid", `${message} See holdfast exec --help.`);
}

/** The command begins after `--`, or at the first word that is no option. Commander takes too long to load. */
export function parseExecArguments(args: string[]): ExecArguments {
  const argv = [...args];
  const options: Omit<ExecArguments, "argv"> = {};
  for (let word; argv[0]?.startsWith("-") && (word = argv.shift()!) !== "--";) {
    if (word === "--confine" || word === "--outside") {
      if (options.confine === (word === "--outside")) throw invalid("--confine and --outside exclude each other.");
      options.confine = word === "--confine";
      continue;
    }
    const [, name, attached] = WITH_VALUE.exec(word) ?? [];
    if (name === undefined) throw invalid(`There is no option ${JSON.stringify(word)}.`);
    const value = attached ?? argv.shift();
    if (!value || value === "--") throw invalid(`--${name} needs a value.`);
    options[name as Exclude<keyof typeof options, "confine">] = value;
  }
  if (!argv[0]) throw invalid("Name a command, as in: holdfast exec -- npm test.");
  if (!ID_PATTERN.test(options.trajectory ?? "t")) throw invalid("--trajectory must be an id, such as nightly-1.");
  millisecondsOf(options.wait ?? "0s");
  return { ...options, argv };
}
