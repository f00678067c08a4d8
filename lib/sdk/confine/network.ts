import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { addOptions, type Environment, withoutLogins } from "./environment.ts";
import { PROXY_PORT } from "./init-script.ts";
import type { ProxyRules } from "./proxy.ts";

/** Sends tools to the proxy for all but the command's own servers. */
export function pointAtProxy(env: Environment): void {
  for (const name of ["http_proxy", "https_proxy", "all_proxy"]) {
    env[name] = env[name.toUpperCase()] = `http://127.0.0.1:${PROXY_PORT}`;
  }
  env.npm_config_proxy = env.npm_config_https_proxy = env.YARN_HTTP_PROXY = env.YARN_HTTPS_PROXY = env.http_proxy!;
  env.no_proxy = env.NO_PROXY = "localhost,127.0.0.1,::1,0.0.0.0";
  env.NODE_USE_ENV_PROXY = "1";
  const java = ["http", "https"].map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${PROXY_PORT}`);
  for (const name of ["GRADLE_OPTS", "MAVEN_OPTS"]) addOptions(env, name, java.join(" "));
}

const LOCAL_MIRROR =
  /^[^#;\n]*(?:registry|index|mirror|goproxy)[^\n]*?http:\/\/(?:localhost|127\.0\.0\.1):(\d{4,5})\b/gim;

/** The ports of the package mirrors on this machine that the user's settings name. Inside, these lead to the proxy too. */
export function localMirrorPorts(env: Environment, settings: string[]): number[] {
  const text = [...Object.entries(env).map((pair) => pair.join("=")), ...settings].join("\n");
  const ports = [...withoutLogins(text).matchAll(LOCAL_MIRROR)].map(([, port]) => Number(port));
  return [...new Set(ports)].filter((port) => port >= 1024 && port < 65_536 && port !== PROXY_PORT);
}

/** Listens for a command's connections. The proxy is slow to load, so the first one does that. Returns how to stop. */
export async function serveProxy(path: string, rules: ProxyRules): Promise<() => Promise<void>> {
  const sockets = new Set<Socket>();
  let proxy: Promise<{ accept(socket: Socket): void; settled(): Promise<unknown> }> | undefined;
  const server = createServer({ allowHalfOpen: true, pauseOnConnect: true }, (socket) => {
    sockets.add(socket.on("error", () => {}).on("close", () => sockets.delete(socket)));
    proxy ??= import("./proxy.ts").then(({ Proxy }) => new Proxy(rules));
    proxy.then((loaded) => loaded.accept(socket)).catch(() => socket.destroy());
  });
  await once(server.listen({ path, exclusive: true }), "listening");
  return async () => {
    server.close();
    for (const socket of sockets) socket.destroy();
    // A host's step belongs before the command's changes.
    await proxy?.then((loaded) => loaded.settled());
  };
}
