// Tools need the user's settings for their mirrors and options, so only the credentials in them go.
import { basename, join } from "node:path";
import { words } from "./credentials.ts";
import { type Environment, SECRET_VALUE, withoutLogins } from "./environment.ts";
import { existing, statOf, textOf } from "./folders.ts";

const SETTINGS = words(`
  .npmrc .yarnrc .yarnrc.yml .bunfig.toml .gitconfig .config/git/config .pip/pip.conf .config/pip/pip.conf .condarc
  .config/uv/uv.toml .config/go/env .cargo/config.toml .gradle/gradle.properties .m2/settings.xml .bundle/config
  .nuget/NuGet/NuGet.Config .curlrc .wgetrc .bashrc .bash_profile .profile .zshrc .zshenv .zprofile
  .claude/settings.json .codex/config.toml`);
const SECRET_WORD = String.raw`(?:token|secret|passw(?:or)?d|passphrase|_auth|authident|(?<! )key|extraheader)`;
const SECRET_SETTING = new RegExp(
  String.raw`(${SECRET_WORD}(?:_\w+)?"?[ \t]*(?:[=:]|value=)[ \t]*)("[^"\n]*"|'[^'\n]*'|(?:\\\r?\n|[^\r\n])+)`,
  "gi",
);
const TOKEN = new RegExp(String.raw`(?:${SECRET_VALUE.source})[\w-]*`, "gi");
/** A line that gives an address, a switch or a certificate's path, or that opens a section of YAML. */
const PLAIN_LINE = /^(?:\s*[\w@:."-]+\s*[=:]\s*["']?(?:https?:\/\/\S+|true|false)["']?|cafile\s*=.*|\s*[\w"-]+:)\s*$/;

/** The user's files of settings, each with its bytes as Latin-1 text. */
export function readSettings(homes: string[], env: Environment): Map<string, string> {
  const named = [env.npm_config_userconfig, env.NPM_CONFIG_USERCONFIG, env.PIP_CONFIG_FILE, env.GIT_CONFIG_GLOBAL];
  const inHomes = homes.flatMap((home) => SETTINGS.map((name) => join(home, name)));
  const files = existing([...named, "/etc/pip.conf", ...inHomes]).filter((file) => statOf(file)?.isFile());
  return new Map(files.map((file) => [file, textOf(file, "latin1").replace(/^\xef\xbb\xbf/, "")]));
}

export function withoutCredentials(settings: string): string {
  return withoutLogins(settings)
    .replace(/<(password|passphrase)>[^<]*</g, "<$1><")
    .replace(/^(BUNDLE_\w+__\w+: ).*:.*$/gm, '$1""')
    .replace(SECRET_SETTING, '$1""')
    .replace(TOKEN, "");
}

/**
 * What stands in for a package manager's settings that the policy forbids reading. Without its mirrors, it would look
 * for a company's private packages in a public registry. Undefined for any other file.
 */
export function onlyMirrors(file: string, settings: string): string | undefined {
  const clean = withoutCredentials(settings);
  if (basename(file) === "settings.xml") {
    return `<settings>${/<mirrors>.*<\/mirrors>/s.exec(clean.replace(/<!--.*?-->/gs, ""))?.[0] ?? ""}</settings>\n`;
  }
  if (![".npmrc", ".yarnrc.yml", "gradle.properties"].includes(basename(file))) return undefined;
  return clean.replace(/^.*\r?\n?/gm, (line) => (PLAIN_LINE.test(line) ? line : ""));
}

/** The certificates that tools are told to trust. A rule for `*.pem` takes such a file for a secret. */
export function certificateFiles(env: NodeJS.ProcessEnv, settings: string[]): string[] {
  const lines = [...Object.entries(env).map((pair) => pair.join("=")), ...settings].join("\n");
  const named = lines.matchAll(/^\s*\w*(?:CA_CERTS|CERT_FILE|CA_BUNDLE|CAINFO|CAFILE|CERT)\s*=\s*"?(\/[^\r\n"]*)/gim);
  return existing([...named].map(([, path]) => path));
}

export function onlyCertificates(file: string): string | undefined {
  const found = textOf(file, "latin1").match(/-----BEGIN CERTIFICATE-----[\w+/=\s]+-----END CERTIFICATE-----/g);
  return found ? `${found.join("\n")}\n` : undefined;
}
