export type Environment = Record<string, string>;

/** For a helper that runs unconfined, and so gets no LD_PRELOAD. Next's types claim that NODE_ENV is always set. */
export const NO_ENVIRONMENT = {} as NodeJS.ProcessEnv;

/** Whole words of a name, so that TOKENIZERS_PARALLELISM and GIT_AUTHOR_NAME stay. */
const SECRET_NAME =
  /(?:TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|APIKEY|CREDENTIAL)S?(?:_|$)|(?:^|_)(?:AUTH|AUTHORIZATION|PAT|PASS|JWT|COOKIE|DSN|WEBHOOK)(?:_|$)|_(?:KEY|KEY_ID|KEY_BASE|PWD)$|(?:API|ACCESS|PRIVATE)_KEY|^(?:HOLDFAST|OP_SESSION|BW_SESSION)|_HEADERS$/i;
/** Settings that only look like secrets, such as MAX_OUTPUT_TOKENS=4096 or SKIP_AUTH=true. */
const PLAIN_SETTING = /^(?:true|false|yes|no|on|off|[01]|)$/i;
export const SECRET_VALUE =
  /\b(?:sk-[\w-]{20}|[sr]k_live_\w{20}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{35}|gh[pousr]_\w{36}|github_pat_|glpat-|npm_[A-Za-z0-9]{36}|xox[abprs]-|holdfast_[0-9a-f]{64})|PRIVATE KEY-----|\b(?:authorization: |password=)\S/i;
/** They lead to services of the host, which a confined command cannot reach. */
const HOST_SERVICE =
  /^(?:SSH_AGENT_PID|GPG_AGENT_INFO|DBUS_\w+|DOCKER_HOST|CONTAINER_HOST|TMUX|TMUX_PANE|STY|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|KRB5CCNAME|WSL_INTEROP|VSCODE_\w*IPC\w*|\w+_ASKPASS|\w+_SOCK|NODE_CHANNEL_\w+|(?:npm_config_|yarn_)?(?:https?_|ftp_|all_|no_?)?proxy)$/i;

/** The same text, without the user and password of any web address, or the password of any other. */
export function withoutLogins(text: string): string {
  return text.replace(/\b(https?:\/\/)[^\s/]*@/gi, "$1").replace(/(:\/\/[^\s/:@]*):[^\s/]*@/g, "$1@");
}

function isSecret(name: string, value: string): boolean {
  if (SECRET_VALUE.test(value)) return true;
  const isCount = /TOKENS/i.test(name) && /^\d+$/.test(value);
  return SECRET_NAME.test(name.replace(/\W/g, "_")) && !PLAIN_SETTING.test(value) && !isCount;
}

/** The caller's environment without credentials, and without the ways to the host's services. */
export function cleanEnvironment(given: NodeJS.ProcessEnv): Environment {
  const kept = Object.entries(given).flatMap(([name, whole]): [string, string][] => {
    if (whole === undefined || HOST_SERVICE.test(name)) return [];
    const value = withoutLogins(whole);
    if (!isSecret(name, value)) return [[name, value]];
    // git refuses to start if one of its numbered settings is missing.
    return name.startsWith("GIT_CONFIG_VALUE_") ? [[name, ""]] : [];
  });
  return Object.fromEntries(kept);
}

/** Adds words to a variable that holds options. */
export function addOptions(env: Environment, name: string, options: string): void {
  env[name] = env[name] ? `${env[name]} ${options}` : options;
}
