import { quoteForShell } from "../hooks/shell-words.ts";
import type { Environment } from "./environment.ts";
import type { Tracked } from "./git-view.ts";

/** Inside the sandbox: where the proxy's socket is, and the port that leads to it, which no usual server takes. */
export const PROXY_SOCKET = "/run/holdfast/proxy";
export const PROXY_PORT = 61_080;

/** Passes connections on to the proxy's socket. It is handed a listening socket as its input, or else makes one. */
const RELAY = `
const net = require("net");
const server = net.createServer({ allowHalfOpen: true }, (client) => {
  const proxy = net.connect({ path: "${PROXY_SOCKET}", allowHalfOpen: true });
  client.on("error", () => proxy.destroy()).pipe(proxy).on("error", () => client.destroy()).pipe(client);
});
process.title = "holdfast-relay";
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]) process.on(signal, () => {});
server.listen(process.argv[2] ? { fd: 0 } : { host: "127.0.0.1", port: Number(process.argv[1]) }, () => {
  require("fs").writeSync(1, "ready");
  require("fs").closeSync(1);
  // Or else a connection would get the number of standard output.
  require("fs").openSync("/dev/null", "w");
});`;

/** Perl starts twenty times sooner than Node, so it holds the port, and becomes the relay at the first connection. */
const LISTENER = `
socket(S, 2, 1, 0) && bind(S, pack("S n C4 x8", 2, $ARGV[-2], 127, 0, 0, 1)) && listen(S, 512) or exit 1;
exit if fork;
setpgrp;
open(STDIN, "<&S");
vec($waiting, 0, 1) = 1;
select($waiting, undef, undef, undef);
%ENV = ();
exec @ARGV;`;

function gitLines({ root, index, paths }: Tracked): { before: string; after: string } {
  const git = `git -C ${quoteForShell(root)} -c core.fsmonitor= -c core.hooksPath=/dev/null --literal-pathspecs`;
  const [list, marked] = ["/run/holdfast/tracked", "/run/holdfast/index"];
  return {
    before: `${git} ls-files -t -- ${paths.map(quoteForShell).join(" ")} | sed -n 's/^H //p' >${list}
${git} update-index --skip-worktree --stdin <${list}; cp ${quoteForShell(index)} ${marked}`,
    after: `if cmp -s ${quoteForShell(index)} ${marked}; then echo untouched >&4; else
rm -f ${quoteForShell(`${index}.lock`)}; ${git} ls-files -t -- ${paths.map(quoteForShell).join(" ")} | sed -n 's/^S //p' |
grep -Fxf ${list} | ${git} update-index --no-skip-worktree --stdin; fi`,
  };
}

/**
 * A shell drops the variables whose names it could not use, so `env` gets them under other names too. Gives the words
 * that put them back. The values stay out of the script, which every user can read in the list of processes.
 */
function carryOddVariables(env: Environment): string {
  const odd = Object.keys(env).filter((name) => !/^[A-Za-z_]\w*$/.test(name));
  const carriers = odd.map((name, place) => {
    env[`holdfast_${place}`] = `${name}=${env[name]}`;
    return `holdfast_${place}`;
  });
  const words = [...carriers.map((name) => `-u ${name}`), "--", ...carriers.map((name) => `"$${name}"`)];
  return odd.length > 0 ? `/usr/bin/env ${words.join(" ")} ` : "";
}

/**
 * The sandbox's first process, which no signal from inside can end. It waits for a line on descriptor 4 and reports
 * there, and the command's standard error is 5. When the command ends it kills what is left, and stays to be looked at.
 */
export function initScript({
  env,
  tracked,
  mirrors,
}: {
  env: Environment;
  tracked?: Tracked;
  mirrors: number[];
}): string {
  const node = `${quoteForShell(process.execPath)} -e ${quoteForShell(RELAY)} $holdfast_port`;
  const git = tracked && gitLines(tracked);
  const restore = carryOddVariables(env);
  return `trap : INT TERM HUP QUIT
{
for holdfast_port in ${[PROXY_PORT, ...mirrors].join(" ")}; do
/usr/bin/perl -t -e ${quoteForShell(LISTENER)} ${node} handed 2>/dev/null ||
  [ "$(/usr/bin/env -i ${node} &)" = ready ] ||
  { echo "its network relay failed" >&2; exit 1; }
done
exec 2>/dev/null
} </dev/null >/dev/null 4>&- 5>&-
read -r holdfast_line <&4 || exit 1
{ :
${git?.before ?? ""}
} </dev/null >/dev/null 4>&- 5>&-
echo started >&4
(exec 2>&5 4>&- 5>&-; exec ${restore}"$@")
holdfast_status=$?
kill -KILL -1
{ :
${git?.after ?? ""}
} </dev/null >/dev/null
holdfast_tries=200
while kill -0 -1 && [ $((holdfast_tries -= 1)) -gt 0 ]; do :; done
echo ended $holdfast_status >&4
read -r holdfast_line <&4`;
}
