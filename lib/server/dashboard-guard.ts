import type { IncomingHttpHeaders } from "node:http";
import type { ErrorCode } from "../core/records/errors.ts";

const MAX_BODY_BYTES = 8 * 1024 * 1024;
const MAX_SIGN_IN_BYTES = 16 * 1024;
const SAFE_METHODS = new Set(["GET", "HEAD", "OPTIONS"]);
// Any port, as a tunnel or a container may map it. No outside site can make a browser send these names.
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/;

export interface Refusal {
  status: number;
  code: ErrorCode;
  message: string;
}

interface RequestHead {
  method?: string;
  url?: string;
  headers: IncomingHttpHeaders;
}

/** Why the dashboard will not look at a request, judged before any of its body is read. */
export function refusalOf({ method = "GET", url = "/", headers }: RequestHead, publicUrl: URL): Refusal | undefined {
  const host = headers.host?.toLowerCase() ?? "";
  const local = LOOPBACK_HOST.test(host);
  if (!local && URL.parse(`${publicUrl.protocol}//${host}`)?.href !== `${publicUrl.origin}/`) {
    const message = `This dashboard is at ${publicUrl.origin}. To reach it under another name, start it with --public-url.`;
    return { status: 403, code: "forbidden", message };
  }
  if (!url.startsWith("/")) return { status: 400, code: "invalid", message: "The request's target must be a path." };
  const ownOrigins = local ? [publicUrl.origin, `http://${host}`] : [publicUrl.origin];
  if (!SAFE_METHODS.has(method) && comesFromElsewhere(headers, ownOrigins)) {
    return { status: 403, code: "forbidden", message: "A request from another origin cannot change anything here." };
  }
  // Node holds a body to its stated length, so stating one is all that the limit needs.
  if (headers["transfer-encoding"] !== undefined) {
    return { status: 411, code: "invalid", message: "A request to the dashboard must state its Content-Length." };
  }
  const limit = /^\/api\/(auth\/|invite\b|challenge\b)/.test(url) ? MAX_SIGN_IN_BYTES : MAX_BODY_BYTES;
  if (Number(headers["content-length"] ?? 0) > limit) {
    return { status: 413, code: "too_large", message: `This request may hold at most ${limit / 1024} KiB.` };
  }
  return undefined;
}

/** Browsers name the origin of every such request. A caller with neither header is no browser, and has nobody's cookie. */
function comesFromElsewhere(headers: IncomingHttpHeaders, ownOrigins: string[]): boolean {
  const site = headers["sec-fetch-site"];
  if (site !== undefined && site !== "same-origin" && site !== "none") return true;
  return headers.origin !== undefined && !ownOrigins.includes(headers.origin);
}
