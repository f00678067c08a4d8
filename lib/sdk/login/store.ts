import type { CredentialState } from "../../core/records/enrolment.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject } from "../../core/records/json.ts";
import { isCredentialState } from "../answers.ts";
import { fs, ifPresent, path } from "../local/builtins.ts";
import { parseQuietly } from "../parse-quietly.ts";

/** The private half of a credential. The key is in PEM. */
export interface Secrets {
  token: string;
  key: string;
}

/** What `holdfast login` got from one gate. */
export interface Login extends Secrets {
  url: string;
  state: CredentialState;
  /** When the gate was last asked for `state`. */
  checked?: number;
  /** Saved before the gate hears of them, and kept until it has taken them: it may have, and its answer been lost. */
  next?: Secrets;
  /** After a renewal that failed, none is tried before this time. */
  pausedUntil?: number;
}

const VERSION_NAME = /^(\d+)\.json$/;

/**
 * A login, as numbered versions in a folder, of which the highest holds. Hooks run in parallel and take no lock, so a
 * change creates the next number, which only one of them can. A crash leaves the old version or the new one.
 */
export class LoginStore {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  read(): Login | undefined {
    return this.#latest()?.login;
  }

  /** Applies `change` to the latest version until it gives undefined, as it must once its work is done. */
  update(change: (login: Login) => Login | undefined): Login | undefined {
    for (;;) {
      const latest = this.#latest();
      const changed = latest && change(latest.login);
      if (!changed) return latest?.login;
      this.#create(latest.version + 1, changed);
    }
  }

  /** Puts a new login in place of whatever is there, even if that is damaged. The folder must exist. */
  replace(login: Login): void {
    // Far ahead, so that no process that still works on the earlier login can pass it.
    while (!this.#create(Math.max(Date.now(), ...this.#versions().map((version) => version + 1000)), login));
  }

  remove(): void {
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  #fileOf(version: number): string {
    return path.join(this.folder, `${version}.json`);
  }

  #versions(): number[] {
    const names = ifPresent(() => fs.readdirSync(this.folder)) ?? [];
    return names.flatMap((name) => VERSION_NAME.exec(name)?.[1] ?? []).map(Number);
  }

  #latest(): { version: number; login: Login } | undefined {
    for (let missing: number | undefined; ;) {
      const version = Math.max(...this.#versions());
      if (version < 0 || version === missing) return undefined;
      const text = ifPresent(() => fs.readFileSync(this.#fileOf(version), "utf8"));
      if (text !== undefined) return { version, login: loginIn(text, this.#fileOf(version)) };
      // A later version has just replaced it.
      missing = version;
    }
  }

  #create(version: number, login: Login): boolean {
    const draft = path.join(this.folder, `draft-${process.pid}-${Math.random().toString(36).slice(2)}`);
    try {
      fs.writeFileSync(draft, `${JSON.stringify(login, null, 2)}\n`, { mode: 0o600, flag: "wx", flush: true });
      fs.linkSync(draft, this.#fileOf(version));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw error;
    } finally {
      fs.rmSync(draft, { force: true });
    }
    this.flush();
    for (const earlier of this.#versions()) if (earlier < version) fs.rmSync(this.#fileOf(earlier), { force: true });
    return true;
  }

  /** Makes the latest version survive a power cut, whichever process created it. */
  flush(): void {
    // Windows cannot open a folder to flush it.
    if (process.platform === "win32") return;
    const descriptor = fs.openSync(this.folder, "r");
    try {
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  }
}

export function isSecrets(value: unknown): value is Secrets {
  return isJsonObject(value) && typeof value.token === "string" && typeof value.key === "string";
}

function loginIn(text: string, file: string): Login {
  const saved = parseQuietly(text);
  const isWhole = isJsonObject(saved) && typeof saved.url === "string" && isCredentialState(saved.state);
  if (isWhole && isSecrets(saved)) return saved as unknown as Login;
  throw new HoldfastError("invalid", `The login in ${file} is damaged. Run holdfast login again.`);
}

export function notLoggedIn(url: string): HoldfastError {
  return new HoldfastError(
    "unauthenticated",
    `This machine is not logged in to ${url}. Run holdfast login ${url} to go on.`,
  );
}
