import { spawn } from "node:child_process";

/** Where there is a person at a desktop. Over SSH a browser would open on the wrong machine. */
function opener(): string[] | undefined {
  const { SSH_CONNECTION, DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME } = process.env;
  if (!process.stdout.isTTY || SSH_CONNECTION) return undefined;
  if (process.platform === "darwin") return ["open"];
  if (process.platform === "win32") return ["rundll32", "url.dll,FileProtocolHandler"];
  if (WSL_DISTRO_NAME) return ["wslview"];
  return DISPLAY || WAYLAND_DISPLAY ? ["xdg-open"] : undefined;
}

/** It may fail in silence, since the address is printed too. A gate chose it, so only a web page is opened. */
export function openInBrowser(url: string): void {
  const [program, ...args] = opener() ?? [];
  if (!program || !/^https?:\/\//.test(url) || !URL.canParse(url)) return;
  spawn(program, [...args, new URL(url).href], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
