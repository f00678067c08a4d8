import type { HttpAnswer, HttpRequest } from "../connection.ts";

const LOOPBACK = /^http:\/\/127\.0\.0\.1:(\d+)(\/[!-~]*)$/;

/** Loading `fetch` takes about as long as starting Node, which the hook cannot afford. */
export function nodeTransport(request: HttpRequest): Promise<HttpAnswer> {
  const [, port, path] = LOOPBACK.exec(request.url) ?? [];
  return port && path ? overSocket(request, Number(port), path) : overHttp(request);
}

/** For a gate on this machine, even node:http is worth avoiding. An HTTP/1.0 answer is all that comes until the close. */
function overSocket(
  { method, headers, body = "", milliseconds }: HttpRequest,
  port: number,
  path: string,
): Promise<HttpAnswer> {
  const fields = Object.entries({ ...headers, host: `127.0.0.1:${port}`, "content-length": Buffer.byteLength(body) });
  const head = [`${method} ${path} HTTP/1.0`, ...fields.map(([name, value]) => `${name}: ${value}`)].join("\r\n");
  return new Promise((answer, fail) => {
    const chunks: Buffer[] = [];
    const socket = process.getBuiltinModule("node:net").connect(port, "127.0.0.1");
    const timer = setTimeout(() => socket.destroy(new Error("no answer in time")), milliseconds);
    socket.on("data", (chunk: Buffer) => chunks.push(chunk)).on("error", fail);
    socket.on("close", () => {
      clearTimeout(timer);
      const whole = answerIn(Buffer.concat(chunks));
      if (whole) answer(whole);
      else fail(new Error("the answer was cut short"));
    });
    socket.write(`${head}\r\n\r\n${body}`);
  });
}

function answerIn(bytes: Buffer): HttpAnswer | undefined {
  const end = bytes.indexOf("\r\n\r\n");
  const [head, body] = [bytes.toString("latin1", 0, Math.max(end, 0)), bytes.subarray(end + 4)];
  const status = /^HTTP\/1\.[01] (\d{3})/.exec(head)?.[1];
  if (status === undefined || body.length < Number(/^content-length: *(\d+)/im.exec(head)?.[1] ?? 0)) return undefined;
  return { status: Number(status), retryAfter: /^retry-after: *(.*)/im.exec(head)?.[1], text: body.toString() };
}

function overHttp({ url, method, headers, body, milliseconds }: HttpRequest): Promise<HttpAnswer> {
  const { request } = /^https:/i.test(url)
    ? process.getBuiltinModule("node:https")
    : process.getBuiltinModule("node:http");
  let timer: NodeJS.Timeout;
  return new Promise<HttpAnswer>((answer, fail) => {
    const sent = request(url, { method, headers }, (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk: Buffer) => chunks.push(chunk)).on("error", fail);
      response.on("end", () => {
        const text = Buffer.concat(chunks).toString();
        answer({ status: response.statusCode ?? 0, retryAfter: response.headers["retry-after"], text });
      });
    });
    timer = setTimeout(() => sent.destroy(new Error("no answer in time")), milliseconds);
    sent.on("error", fail).end(body);
  }).finally(() => clearTimeout(timer));
}
