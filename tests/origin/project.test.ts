import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { originAt } from "../../lib/sdk/local/origin.ts";
import { repositoryOf } from "../../lib/sdk/local/remote.ts";
import { scratch } from "../sdk/support.ts";

afterEach(() => vi.unstubAllEnvs());

describe("a remote's name", () => {
  it.each([
    "https://github.com/acme/shop",
    "https://github.com/acme/shop.git/",
    "https://x-access-token:ghs_abc@GitHub.com/acme/shop.git",
    "https://me@example.com:p@ss/w#rd?@github.com/acme/shop.git",
    "https://github.com/acme/shop.git?private_token=a@b#main",
    "git@github.com:acme/shop.git",
    "github.com:/acme/shop",
    "ssh://git@ssh.github.com:443/acme/shop.git",
    "git+ssh://git@github.com/acme/shop",
    "git://github.com/acme/shop.git",
  ])("is the same for %s", (remote) => expect(repositoryOf(remote, (host) => host)).toBe("github.com/acme/shop"));

  it.each([
    ["https://acme@dev.azure.com/acme/web/_git/shop", "git@ssh.dev.azure.com:v3/acme/web/shop"],
    ["https://git.example.com/scm/web/shop.git", "ssh://git@git.example.com:7999/web/shop.git"],
  ])("is one for %s and %s", (https, ssh) => expect(repositoryOf(https, String)).toBe(repositoryOf(ssh, String)));

  it.each(["/srv/git/shop.git", "../shop", "file:///srv/shop", "C:\\code\\shop", "./a:b"])("is none for %s", (remote) =>
    expect(repositoryOf(remote, String)).toBeUndefined(),
  );
});

describe("a folder's origin", () => {
  function machine(files = {}) {
    const home = scratch(files);
    vi.stubEnv("HOME", home).stubEnv("XDG_CONFIG_HOME", "");
    const git = (folder, ...args) => {
      mkdirSync(join(home, folder), { recursive: true });
      const who = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"];
      return execFileSync("git", [...who, ...args], { cwd: join(home, folder), encoding: "utf8", stdio: "pipe" });
    };
    const repository = (folder, remote?) => {
      git(folder, "init", "-qb", "main");
      git(folder, "commit", "-qm", "Start", "--allow-empty");
      if (remote) git(folder, "remote", "add", "origin", remote);
    };
    return { home, git, repository, at: (folder) => originAt(join(home, folder), "A client") };
  }

  it("names one project in a clone, a worktree, a clone of the clone and a folder inside", () => {
    const { git, repository, at } = machine({ ".gitconfig": '[user]\n\tname = "Noor Example" ; at work\n' });
    repository("shop", "https://noor:hunter2@github.com/Acme/Shop.git");
    git("shop", "worktree", "add", "-qb", "fix/cart", "../beside");
    git(".", "clone", "-q", "shop", "copy");
    git("shop/web", "init", "-q");
    expect(at("shop")).toEqual({
      project: "github.com/acme/shop",
      origin: { user: "Noor Example", repository: "github.com/Acme/Shop", branch: "main", client: "A client" },
    });
    expect(["beside", "copy", "shop/web"].map((folder) => at(folder).project)).toEqual(
      Array(3).fill("github.com/acme/shop"),
    );
    expect(at("beside").origin.branch).toBe("fix/cart");
    git("copy", "checkout", "-q", "--detach");
    expect(at("copy").origin.branch).toBe(git("copy", "rev-parse", "HEAD").slice(0, 12));
  });

  it("is the first folder's name where there is no remote, and ignores a repository of dotfiles", () => {
    const { git, repository, at } = machine({ "notes/a.md": "" });
    repository(".", "git@github.com:noor/dotfiles.git");
    repository("shop");
    git("shop", "worktree", "add", "-q", "../beside");
    expect(["shop", "beside", "notes"].map((folder) => at(folder).project)).toEqual(["shop", "shop", "notes"]);
    expect(at("notes").origin).toEqual({ user: expect.any(String), client: "A client" });
  });

  it("sees through ssh's aliases and git's shorthands, in files with a BOM and CRLF", () => {
    const { home, repository, at } = machine({
      ".ssh/config": "Host work\r\n  HostName github.com\r\nHost git.example.com\r\n  HostName 10.0.0.5\r\n",
      ".gitconfig": '[url "git@github.com:"]\r\n\tinsteadOf = gh:\r\n',
    });
    const remotes = { a: "git@work:acme/shop", b: "gh:acme/shop", c: "git@git.example.com:shop", d: undefined };
    for (const [folder, remote] of Object.entries(remotes)) repository(folder, remote);
    const config = join(home, "d/.git/config");
    writeFileSync(config, '\ufeff[remote "fork"]\r\nurl = git@github.com:noor/shop\r\n');
    appendFileSync(config, '[Remote "origin"] URL = "git@github.com:acme/shop" # ours\r\n');
    expect(Object.keys(remotes).map((folder) => at(folder).project)).toEqual([
      ...["github.com/acme/shop", "github.com/acme/shop", "git.example.com/shop", "github.com/acme/shop"],
    ]);
  });
});
