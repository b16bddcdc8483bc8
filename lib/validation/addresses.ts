import { isIP, isIPv6 } from "node:net";
import * as ipaddr from "ipaddr.js";
import { quoted } from "./problems";

export type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type Cidr = [Address, number];

const DNS_LABEL = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;

export function isDnsLabel(text: string): boolean {
  return DNS_LABEL.test(text);
}

/** Whether a text is a lower-case RFC 1123 name. */
export function isDnsName(text: string): boolean {
  return text.length <= 253 && text.split(".").every(isDnsLabel);
}

/** Reads only the usual spellings: no octal, no short forms, no zone. */
export function parseAddress(value: unknown): Address | undefined {
  return typeof value === "string" && isIP(value) && !value.includes("%") ? ipaddr.process(value) : undefined;
}

export function parseCidr(value: unknown): Cidr | undefined {
  const [, address = "", bits] = (typeof value === "string" && /^([^/%]+)\/(0|[1-9]\d{0,2})$/.exec(value)) || [];
  if (!isIP(address) || Number(bits) > (isIPv6(address) ? 128 : 32)) return undefined;
  return [ipaddr.parse(address), Number(bits)];
}

export function contains([network, bits]: Cidr, address: Address): boolean {
  return network.kind() === address.kind() && address.match(network, bits);
}

export function overlap(a: Cidr, b: Cidr): boolean {
  return contains(a, b[0]) || contains(b, a[0]);
}

/** Splits `host`, `host:port`, `[IPv6]:port` or a bare IPv6 address. The host comes without brackets. */
export function splitEndpoint(text: string): { host: string; port?: string } {
  const [, bracketed, plain, port] = /^(?:\[([^\]]*:[^\]]*)\]|([^:]*))(?::([^:]*))?$/.exec(text) ?? [];
  return { host: bracketed ?? plain ?? text, port };
}

export function whyNotHost(text: string): string | undefined {
  if (parseAddress(text)) return undefined;
  if (text === "") return "is empty: give a DNS name or an IP address";
  if (text.includes("Calling [toString]"))
    return "was built from an Output with + or a template: use pulumi.interpolate";
  if (text.includes("://")) return "is a URL: give only the DNS name or IP address";
  if (/\s/.test(text)) return "contains blanks: give one DNS name or IP address";
  if (text.includes("@")) return "includes a user: give only the host, and the user in its own field";
  if (text.startsWith("-")) return "starts with a dash: give a DNS name or an IP address";
  if (parseCidr(text)) return "has a prefix length: give only the address";
  const { host, port } = splitEndpoint(text);
  if (port !== undefined && /^\d+$/.test(port)) return "includes a port: give only the host";
  if (host !== text && isIPv6(host)) return "is in brackets: give the bare IPv6 address";
  if (/^[\d.]+$/.test(text)) return "is not an IPv4 address: give four numbers from 0 to 255, without leading zeros";
  return isDnsName(text.toLowerCase().replace(/\.$/, "")) ? undefined : "is not a DNS name or an IP address";
}

export function whyNotEndpoint(text: string): string | undefined {
  if (text.includes("://")) return "has a scheme: give only host or host:port";
  const { host, port } = splitEndpoint(text);
  if (text.includes("/")) return "has a path: give only host or host:port";
  if (port !== undefined && !(/^[1-9]\d{0,4}$/.test(port) && Number(port) <= 65535))
    return "has no port from 1 to 65535 after its colon";
  return whyNotHost(host);
}

export function whyNotCidr(text: string): string | undefined {
  const range = parseCidr(text);
  if (!range) return "is not a CIDR such as 10.0.0.0/16";
  const network = (range[0].kind() === "ipv4" ? ipaddr.IPv4 : ipaddr.IPv6).networkAddressFromCIDR(text).toString();
  return network === range[0].toString() ? undefined : `has host bits set: write ${quoted(`${network}/${range[1]}`)}`;
}

export function whyNotImageRepository(text: string): string | undefined {
  if (text.includes("://")) return "has a scheme: give only host[:port][/path]";
  if (text.endsWith("/")) return "ends in a slash: remove it";
  const [registry = "", ...path] = text.split("/");
  const valid = path.every((part) => /^[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*$/.test(part));
  return whyNotEndpoint(registry) ?? (valid ? undefined : "is not a repository: give a lower-case path without a tag");
}
