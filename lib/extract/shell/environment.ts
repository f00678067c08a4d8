import { type Argument, exactText, spellings } from "./argument.ts";
import type { Analysis } from "./shell-state.ts";

/** Variables that make the shell or a program run other code, read other settings or connect elsewhere. */
const STEERING = new RegExp(
  `^(?:${spellings(`
    PATH path CDPATH cdpath FPATH HOME PWD IFS ENV SHELL SHELLOPTS BASHOPTS BASH_\\w+ ZDOTDIR GLOBIGNORE EXECIGNORE PS[0-4]
    PROMPT_COMMAND POSIXLY_CORRECT RANDOM SECONDS LINENO OPTIND HISTCMD SRANDOM LD_\\w+ DYLD_\\w+ GCONV_PATH LOCPATH HOSTALIASES
    XDG_CONFIG_\\w+ GIT_\\w+ SSH_ASKPASS\\w* SUDO_\\w+ \\w*PAGER \\w*EDITOR VISUAL BROWSER LESS\\w* MORE MANOPT
    NODE_OPTIONS NODE_PATH PYTHON(?:STARTUP|HOME|INSPECT|BREAKPOINT|WARNINGS|USERBASE) PERL5\\w+ PERLLIB RUBYOPT RUBYLIB
    JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS MAKEFLAGS MAKEFILES GOFLAGS RUSTC\\w* npm_config_\\w+ NPM_CONFIG_\\w+
    \\w*_proxy \\w*_PROXY CURL_HOME WGETRC SYSTEM_WGETRC SSLKEYLOGFILE RSYNC_\\w+ TAR_OPTIONS TAPE GZIP BZIP2? XZ_\\w+
    ZIP ZIPOPT UNZIP UNZIPOPT GREP_OPTIONS RIPGREP_CONFIG_PATH AWKPATH AWKLIBPATH SIMPLE_BACKUP_SUFFIX TMPDIR
  `).join("|")})$`,
);
const HARMLESS_NAMES = /^(?:GIT_(?:AUTHOR|COMMITTER)_\w+|GIT_TERMINAL_PROMPT|GIT_OPTIONAL_LOCKS|no_proxy|NO_PROXY)$/;
const HARMLESS_SETTINGS = /^(?:\w*(?:PAGER|EDITOR)=(?:|cat|true|:)|NODE_OPTIONS=--max[-_]old[-_]space[-_]size=\d+)$/;

/** Doubts the setting of a variable that steers programs, or of a name such as `a[$(…)]` that bash would evaluate. */
export function checkVariable(name: string, value: Argument, { findings }: Analysis): void {
  if (!/^[A-Za-z_]\w*$/.test(name)) return findings.doubtUnnamed("unresolved_expansion");
  if (!STEERING.test(name) || HARMLESS_NAMES.test(name)) return;
  if (HARMLESS_SETTINGS.test(`${name}=${exactText(value) ?? "?"}`)) return;
  findings.under(`export ${name}`, (): void => findings.doubt("environment"));
}

/** Takes `NAME=value` apart. */
export function splitSetting(setting: Argument): { name: string; value: Argument } | undefined {
  const equals = setting.pattern.indexOf("=");
  if (equals < 0) return undefined;
  return { name: setting.pattern.slice(0, equals), value: { ...setting, pattern: setting.pattern.slice(equals + 1) } };
}
