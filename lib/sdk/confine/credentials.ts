import { join } from "node:path";
import { configFolder, connectionFilesRead } from "../local/credentials.ts";
import { entriesOf, existing, isWithin } from "./folders.ts";

export function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

const IN_HOME = words(`
  .ssh .gnupg .aws .azure .kube .oci .docker/config.json .netrc .pgpass .my.cnf .mylogin.cnf .git-credentials .pypirc
  .vault-token .terraformrc .terraform.d/credentials.tfrc.json .s3cfg .boto .databrickscfg .password-store .pki .fly
  .kaggle .pulumi/credentials.json .sentryclirc .Xauthority .env .envrc .secrets .holdfast .cargo/credentials
  .cargo/credentials.toml .gem/credentials .composer/auth.json .m2/settings-security.xml .huggingface/token
  .cache/huggingface/token .cache/huggingface/stored_tokens .claude/.credentials.json .claude.json .claude.json.backup
  .claude/backups .codex/auth.json .gemini/oauth_creds.json .mozilla .thunderbird .bash_history .zsh_history
  .psql_history .mysql_history .python_history .node_repl_history .local/share/keyrings .local/share/kwalletd
  .local/share/fish/fish_history .local/share/python_keyring .local/share/uv/credentials .local/share/com.vercel.cli`);
const IN_CONFIG = words(`
  holdfast gh/hosts.yml hub glab-cli github-copilot gcloud doctl heroku netlify op 1Password Bitwarden rclone sops
  stripe git/credentials containers/auth.json composer/auth.json pypoetry/auth.toml helm/registry .wrangler
  google-chrome chromium BraveSoftware microsoft-edge Slack`);
/** What a command that runs as root could read. */
const OF_SYSTEM = words("/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssl/private");
/** Variables that name a file of credentials, and the name within where they name its folder. */
const NAMED_BY: Record<string, string> = {
  GOOGLE_APPLICATION_CREDENTIALS: "",
  AWS_SHARED_CREDENTIALS_FILE: "",
  AWS_WEB_IDENTITY_TOKEN_FILE: "",
  CLOUDSDK_CONFIG: "",
  KUBECONFIG: "",
  GNUPGHOME: "",
  NETRC: "",
  PGPASSFILE: "",
  XAUTHORITY: "",
  CARGO_HOME: "credentials.toml",
  CLAUDE_CONFIG_DIR: ".credentials.json",
  CODEX_HOME: "auth.json",
  DOCKER_CONFIG: "config.json",
  GH_CONFIG_DIR: "hosts.yml",
  HF_HOME: "token",
};

/** The files of a data folder that is also somebody's own folder, or else the whole of it. */
export function ledgerFiles(dataFolder: string, needed: string[]): string[] {
  if (!needed.some((path) => isWithin(dataFolder, path))) return [dataFolder];
  const names = entriesOf(dataFolder).map(({ name }) => name);
  return names
    .filter((name) => /\.key$|^(?:database|lock|demo-keys)$/.test(name))
    .map((name) => join(dataFolder, name));
}

/** The files and folders that are hidden whatever the policy says. */
export function credentialPaths(homes: string[], env: NodeJS.ProcessEnv): string[] {
  const configs = existing([env.XDG_CONFIG_HOME, ...homes.map((home) => join(home, ".config"))]);
  const named = Object.entries(NAMED_BY).flatMap(
    ([name, inner]) => env[name]?.split(":").map((one) => join(one, inner)) ?? [],
  );
  const hostKeys = entriesOf("/etc/ssh").flatMap(({ name }) => (name.endsWith("_key") ? [`/etc/ssh/${name}`] : []));
  return existing([
    configFolder(),
    ...connectionFilesRead,
    ...homes.flatMap((home) => IN_HOME.map((name) => join(home, name))),
    ...configs.flatMap((folder) => IN_CONFIG.map((name) => join(folder, name))),
    ...named,
    ...(process.getuid?.() === 0 ? [...OF_SYSTEM, ...hostKeys] : []),
  ]);
}
