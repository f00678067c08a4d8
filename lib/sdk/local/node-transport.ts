import type { HttpAnswer, HttpRequest } from "../connection.ts";

/** Loading `fetch` takes about as long as starting Node, which the hook cannot afford. */
export function nodeTransport({ url, method, headers, body, milliseconds }: HttpRequest): Promise<HttpAnswer> {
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
