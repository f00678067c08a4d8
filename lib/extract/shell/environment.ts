import { type Argument, exactText, spellings, textOf } from "./argument.ts";
import { addGuardedRun } from "./run-entry.ts";
import type { Analysis } from "./shell-state.ts";

/** Variables that make the shell or a program run other code, read other settings or connect elsewhere. */
const STEERING = new RegExp(
  `^(?:${spellings(`
    PATH path CDPATH cdpath FPATH HOME PWD IFS ENV SHELL SHELLOPTS BASHOPTS BASH_\\w+ ZDOTDIR GLOBIGNORE EXECIGNORE PS[0-4]
    PROMPT_COMMAND POSIXLY_CORRECT RANDOM SECONDS LINENO OPTIND HISTCMD SRANDOM LD_\\w+ DYLD_\\w+ GCONV_PATH LOCPATH HOSTALIASES
    XDG_CONFIG_\\w+ GIT_\\w+ GH_(?:HOST|REPO|CONFIG_DIR|PATH|BROWSER) SSH_ASKPASS\\w* SUDO_\\w+ \\w*PAGER \\w*EDITOR VISUAL BROWSER LESS\\w* MORE MANOPT
    NODE_OPTIONS NODE_PATH PYTHON(?:STARTUP|HOME|INSPECT|BREAKPOINT|WARNINGS|USERBASE) PERL5\\w+ PERLLIB RUBYOPT RUBYLIB
    JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS MAKEFLAGS MAKEFILES GOFLAGS RUSTC\\w* npm_config_\\w+ NPM_CONFIG_\\w+
    \\w*_proxy \\w*_PROXY CURL_HOME WGETRC SYSTEM_WGETRC SSLKEYLOGFILE GNUPGHOME OPENSSL_(?:CONF|MODULES|ENGINES)
    RSYNC_\\w+ TAR_OPTIONS TAPE GZIP BZIP2? XZ_\\w+
    ZIP ZIPOPT UNZIP UNZIPOPT GREP_OPTIONS RIPGREP_CONFIG_PATH AWKPATH AWKLIBPATH SIMPLE_BACKUP_SUFFIX TMPDIR
  `).join("|")})$`,
);
const HARMLESS_NAMES =
  /^(?:GIT_(?:(?:AUTHOR|COMMITTER)_\w+|TERMINAL_PROMPT|OPTIONAL_LOCKS|MERGE_AUTOEDIT|LFS_SKIP_SMUDGE)|no_proxy|NO_PROXY)$/;
/** Values that name no code, file or host. A warning's category with a dot in it is a module to import. */
const HARMLESS_SETTINGS = new RegExp(
  `^(?:${spellings(`
    \\w*(?:PAGER|EDITOR)=(?:|cat|true|:)
    NODE_OPTIONS=(?:\\s?--(?:max[-_]old[-_]space[-_]size=\\d+|no-(?:warnings|deprecation)|trace-(?:warnings|deprecation)|enable-source-maps|experimental-vm-modules|openssl-legacy-provider))*
    PYTHONWARNINGS=[\\w:,]* PYTHONBREAKPOINT=0 GOFLAGS=(?:\\s?-(?:mod|count|tags|buildvcs)=[\\w,]+)* MAKEFLAGS=-j\\d*
    (?:JAVA_TOOL|_JAVA|JDK_JAVA)_OPTIONS=(?:\\s?-X(?:m[sx]|ss)\\d+\\w?)* TMPDIR=/tmp/?
    (?:npm_config_(?:yes|loglevel|color|fund|audit|progress)|NPM_CONFIG_(?:YES|LOGLEVEL|COLOR|FUND|AUDIT|PROGRESS))=\\w*
  `).join("|")})$`,
);

/** Doubts the setting of a variable that steers programs, or of a name such as `a[$(…)]` that bash would evaluate. */
export function checkVariable(name: string, value: Argument, { findings }: Analysis): void {
  if (!/^[A-Za-z_]\w*$/.test(name)) return findings.doubtUnnamed("unresolved_expansion");
  if (!STEERING.test(name) || HARMLESS_NAMES.test(name)) return;
  if (HARMLESS_SETTINGS.test(`${name}=${exactText(value) ?? "?"}`)) return;
  findings.under(`export ${name}`, (): void => findings.doubt("environment"));
}

/** The `run` entry for printing the whole environment, by whatever means. */
export const WHOLE_ENVIRONMENT = "env --all";

export function printsEnvironment(analysis: Analysis): void {
  addGuardedRun(spellings(WHOLE_ENVIRONMENT), analysis);
}

/** Does a jq filter use `env` or `$ENV` other than to pick one variable? */
export function filtersEnvironment(filter: Argument): boolean {
  const text = textOf(filter);
  // Past a comment or a nested interpolation, it is no longer plain where a string ends.
  const isPlain = !/#|\\\([^)"(]*(?:["(]|$)/.test(text);
  const interpolations = (string: string): string => ` ${string.match(/\\\([^)]*\)/g)?.join(" ") ?? ""} `;
  const code = isPlain ? text.replace(/"(?:[^"\\]|\\.)*"?/gs, interpolations) : text;
  // `{name, env}` picks two keys.
  return /(?:(?<![\w.$"-])env|\$ENV)\b(?!\.\w|\s*:|")/.test(code.replace(/\{[\w\s,]*\}/g, "{}"));
}

/** Takes `NAME=value` apart. */
export function splitSetting(setting: Argument): { name: string; value: Argument } | undefined {
  const equals = setting.pattern.indexOf("=");
  if (equals < 0) return undefined;
  return { name: setting.pattern.slice(0, equals), value: { ...setting, pattern: setting.pattern.slice(equals + 1) } };
}
