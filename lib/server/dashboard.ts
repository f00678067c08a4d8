import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { type IncomingMessage, Server, type ServerResponse } from "node:http";
import { join } from "node:path";
import { packageRoot } from "../ledger/package-root.ts";
import { oidcSettings } from "./auth/oidc-settings.ts";
import { ADDRESS_HEADER, PATH_HEADER } from "./auth/request-headers.ts";
import { type Refusal, refusalOf } from "./dashboard-guard.ts";
import { errorFields, log } from "./log.ts";
import type { Settings } from "./runtime.ts";

interface Mode {
  development: boolean;
  https: boolean;
}

export interface DashboardHandler {
  handle(request: IncomingMessage, response: ServerResponse): void;
  close(): Promise<void>;
}

interface RunningNext {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  close(): Promise<void>;
}

/** Next starts with the first request for a page, so a server that only agents call never pays for it. */
export async function createDashboardHandler(settings: Settings): Promise<DashboardHandler> {
  const development = process.env.HOLDFAST_DEV === "1";
  const publicUrl = new URL(settings.publicUrl);
  // A half-configured provider stops the start, rather than somebody's sign-in.
  oidcSettings(process.env);
  let running: Promise<RunningNext> | undefined;

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const headers = securityHeaders({ development, https: publicUrl.protocol === "https:" });
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    const refusal = refusalOf(request, publicUrl);
    if (refusal) return refuse(response, refusal);
    if (isAgentsLink(request, publicUrl)) {
      return void response.writeHead(307, { location: publicUrl.origin + request.url }).end();
    }
    if (!running && !development && !existsSync(join(packageRoot(), ".next", "BUILD_ID"))) {
      return refuse(response, {
        status: 503,
        code: "unavailable",
        message: "The dashboard is not built. Run npm run build.",
      });
    }
    // Next takes the nonce for its scripts from the request. Whatever the caller sent under these names is replaced.
    request.headers["content-security-policy"] = headers["content-security-policy"];
    request.headers[ADDRESS_HEADER] = request.socket.remoteAddress ?? "";
    request.headers[PATH_HEADER] = request.url ?? "/";
    running ??= startNext(settings, development);
    await (await running).handle(request, response);
  }

  return {
    handle(request: IncomingMessage, response: ServerResponse): void {
      serve(request, response).catch((error: unknown) => {
        log("error", "dashboard_failed", errorFields(error));
        if (response.headersSent) response.destroy();
        else
          refuse(response, {
            status: 500,
            code: "unavailable",
            message: "The dashboard failed. See the server's log.",
          });
      });
    },
    async close(): Promise<void> {
      await (await running?.catch(() => undefined))?.close();
    },
  };
}

/**
 * An agent's link to a motion names 127.0.0.1, but invitations and passkeys are for localhost, and a browser keeps the
 * two apart. Whoever is not signed in under the first name is sent on to the second.
 */
function isAgentsLink({ method, url = "", headers }: IncomingMessage, { hostname, port }: URL): boolean {
  const isOtherName = hostname === "localhost" && headers.host === `127.0.0.1:${port}`;
  return isOtherName && method === "GET" && url.startsWith("/sign-in?next=%2Fmotions%2F");
}

async function startNext(settings: Settings, development: boolean): Promise<RunningNext> {
  const publicUrl = new URL(settings.publicUrl);
  Object.assign(process.env, {
    NODE_ENV: development ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
    NEXTAUTH_URL: publicUrl.origin,
    NEXTAUTH_SECRET: settings.secret("sign-in"),
  });
  const { default: next } = await import("next");
  const app = next({
    dir: packageRoot(),
    dev: development,
    webpack: true,
    hostname: publicUrl.hostname,
    port: Number(publicUrl.port) || undefined,
    // Next listens for upgrades on the server it finds, and would swallow an agent's request that offers `h2c`.
    httpServer: development ? undefined : new Server(),
  });
  await app.prepare();
  return { handle: app.getRequestHandler(), close: () => app.close() };
}

function refuse(response: ServerResponse, { status, code, message }: Refusal): void {
  response.writeHead(status, { "content-type": "application/json", "cache-control": "no-store" });
  response.end(JSON.stringify({ error: { code, message } }));
}

/** The headers of one response. The policy holds a new nonce each time. */
function securityHeaders({ development, https }: Mode): Record<string, string> {
  const nonce = `'nonce-${randomBytes(16).toString("base64")}'`;
  const policy = [
    "default-src 'none'",
    // Webpack's development build evaluates modules and injects styles.
    `script-src ${nonce} 'strict-dynamic'${development ? " 'unsafe-eval'" : ""}`,
    `style-src 'self' ${development ? "'unsafe-inline'" : nonce}`,
    // Charts and windowed lists place things with style attributes, which can load nothing from elsewhere.
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self'",
    "connect-src 'self'",
    "worker-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ];
  return {
    "content-security-policy": policy.join("; "),
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "permissions-policy": "camera=(), microphone=(), geolocation=()",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    ...(https && { "strict-transport-security": "max-age=31536000" }),
  };
}
