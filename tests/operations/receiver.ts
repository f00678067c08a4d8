import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A webhook receiver on loopback. Replace `answer` to refuse; `accepted` holds what it answered with 2xx. */
export async function startReceiver() {
  const receiver = { url: "", attempts: [], accepted: [], answer: (_attempt) => [204, {}] };
  const server = createServer(async (request, response) => {
    const attempt = { path: request.url, headers: request.headers, body: await text(request) };
    const [status, headers] = receiver.answer(attempt);
    receiver.attempts.push(attempt);
    if (status < 300) receiver.accepted.push(attempt);
    response.writeHead(status, headers).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}` });
}
