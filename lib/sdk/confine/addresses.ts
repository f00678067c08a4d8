import { BlockList, isIP } from "node:net";
import { networkInterfaces } from "node:os";

/** Docker's API gives whoever reaches it the whole machine. */
const DOCKER_PORTS = [2375, 2376];

function ranges(...subnets: string[]): (address: string) => boolean {
  const list = new BlockList();
  const family = (address: string): "ipv4" | "ipv6" => (isIP(address) === 6 ? "ipv6" : "ipv4");
  for (const [address = "", bits] of subnets.map((subnet) => subnet.split("/")))
    list.addSubnet(address, Number(bits), family(address));
  return (address) => list.check(address, family(address));
}

/** Clouds hand out a machine's credentials at these. */
const isLinkLocal = ranges(
  "169.254.0.0/16",
  "fe80::/10",
  "fd00:ec2::/32",
  "fd20:ce::/32",
  "100.100.100.200/32",
  "168.63.129.16/32",
);
const isLoopback = ranges("127.0.0.0/8", "0.0.0.0/8", "::/127");

function isThisMachine(address: string): boolean {
  const own = Object.values(networkInterfaces()).flatMap((ofOne = []) => ofOne.map((one) => one.address));
  return isLoopback(address) || ranges(...own.map((one) => `${one}/${isIP(one) === 6 ? 128 : 32}`))(address);
}

/** One spelling for a host, so that the gate judges what is really reached: 0x7f.1 is 127.0.0.1. */
export function canonicalHost(host: string): string | undefined {
  return URL.parse(`http://${host}/`)?.hostname.replace(/\.$/, "") || undefined;
}

/** The address that a host stands for with no look-up. */
export function literalAddress(host: string): string | undefined {
  const bare = host.replace(/^\[|\]$/g, "");
  return isIP(bare) ? bare : undefined;
}

function namesThisMachine(host: string): boolean {
  const address = literalAddress(host);
  return address === undefined ? host === "localhost" : isThisMachine(address);
}

export interface Destination {
  host: string;
  port: number;
  /** What the host resolves to. Empty where an upstream proxy does that. */
  addresses: string[];
  isTunnel: boolean;
}

/** Why a destination is out of reach whatever the policy admits, if it is. */
export function standingRefusal(
  { host, port, addresses, isTunnel }: Destination,
  gateUrl?: string,
): string | undefined {
  if (addresses.some(isLinkLocal)) return "it is a link-local or cloud metadata address";
  const isLocal = addresses.some(isThisMachine);
  const gate = gateUrl === undefined ? null : URL.parse(gateUrl);
  const gatePort = gate && Number(gate.port || (gate.protocol === "https:" ? 443 : 80));
  if (port === gatePort && (isLocal || host === canonicalHost(gate!.hostname))) return "it is the gate itself";
  if (!isLocal) return undefined;
  if (!namesThisMachine(host)) return "that name leads to this machine";
  if (isTunnel || DOCKER_PORTS.includes(port))
    return "only plain HTTP reaches this machine's own servers, and never Docker";
  return undefined;
}

/** The user's own proxy for a destination, by the usual variables. */
export function upstreamFor(
  { host, port, isTunnel }: Omit<Destination, "addresses">,
  env: NodeJS.ProcessEnv,
): string | undefined {
  const setting = (name: string): string | undefined => env[name] || env[name.toUpperCase()] || undefined;
  const proxy = setting(isTunnel ? "https_proxy" : "http_proxy") ?? setting("all_proxy");
  if (proxy === undefined || namesThisMachine(host)) return undefined;
  const address = literalAddress(host);
  const isExempt = (setting("no_proxy") ?? "")
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      const [start = "", bits] = entry.split("/");
      if (isIP(start) && /^\d+$/.test(bits ?? "")) return address !== undefined && ranges(entry)(address);
      const name = entry.replace(/^\*?\./, "");
      return name === "*" || [host, `${host}:${port}`].some((one) => one === name || one.endsWith(`.${name}`));
    });
  if (isExempt) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}
