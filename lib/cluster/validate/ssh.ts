import * as z from "zod";
import { addressOf, DEFAULT_PORT } from "../../ssh/address";
import { parseAddress } from "../../validation/addresses";
import { format, host, line, port, secretFormat, wholeNumber } from "../../validation/formats";
import { whyNotHostKey, whyNotPrivateKey } from "../../validation/pem";
import { valueAt } from "../../validation/values";

const login = {
  user: format((text) => (/^[^-\s\p{Cc}][^\s\p{Cc}]*$/u.test(text) ? undefined : "is not a user name")),
  port,
  privateKey: secretFormat(whyNotPrivateKey),
  privateKeyPassword: z.string(),
  password: z.string(),
  agentSocketPath: line,
  hostKey: secretFormat(whyNotHostKey),
  dialErrorLimit: wholeNumber(0, 10_000),
  perDialTimeout: wholeNumber(1, 3600),
};

const proxy = z.strictObject(login).partial().extend({ host });

export const ssh = z.strictObject({ ...login, proxy }).partial();

/**
 * Equal for entries of `nodes` that reach one machine, however an address is spelled. Equal hosts are different
 * machines on different ports, or behind different bastions. Undefined if a part of it is not known, or not valid.
 */
export function sshPlace(args: unknown, entry: unknown): string | undefined {
  const setting = (...path: string[]): unknown => valueAt(entry, ["ssh", ...path]) ?? valueAt(args, ["ssh", ...path]);
  const [host, bastion] = [valueAt(entry, ["host"]), setting("proxy", "host") ?? ""];
  const [port, bastionPort] = [setting("port") ?? DEFAULT_PORT, setting("proxy", "port") ?? DEFAULT_PORT];
  if (typeof host !== "string" || typeof bastion !== "string") return undefined;
  if (typeof port !== "number" || typeof bastionPort !== "number") return undefined;
  const spelled = (name: string): string => parseAddress(name)?.toString() ?? name.replace(/\.$/, "");
  return addressOf({ host: spelled(host), ssh: { port, proxy: { host: spelled(bastion), port: bastionPort } } });
}
