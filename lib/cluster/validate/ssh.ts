import * as z from "zod";
import { addressOf, DEFAULT_PORT } from "../../ssh/address";
import { knownHostKey, knownHostsName, whyNotKnownHosts } from "../../ssh/known-hosts";
import { parseAddress } from "../../validation/addresses";
import { format, host, line, port, secretFormat, wholeNumber } from "../../validation/formats";
import { whyNotHostKey, whyNotPrivateKey } from "../../validation/pem";
import type { Problem } from "../../validation/problems";
import { quoted } from "../../validation/problems";
import { entriesOf, valueAt } from "../../validation/values";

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

const sshSetting = (args: unknown, entry: unknown, path: string[]): unknown =>
  valueAt(entry, ["ssh", ...path]) ?? valueAt(args, ["ssh", ...path]);

/** A machine that the text lacks would be trusted at first contact, which is what the text is there to prevent. */
export function knownHostsProblems(args: unknown): Problem[] {
  const text = valueAt(args, ["knownHosts"]);
  if (typeof text !== "string" || whyNotKnownHosts(text)) return [];
  return entriesOf(valueAt(args, ["nodes"])).flatMap(([, entry]) =>
    [[], ["proxy"]].flatMap((hop): Problem[] => {
      const setting = (name: string): unknown => sshSetting(args, entry, [...hop, name]);
      const [host, port] = [
        hop.length > 0 ? setting("host") : valueAt(entry, ["host"]),
        setting("port") ?? DEFAULT_PORT,
      ];
      if (typeof host !== "string" || typeof port !== "number" || setting("hostKey") !== undefined) return [];
      if (knownHostKey(text, host, port)) return [];
      const message = `has no key for ${quoted(knownHostsName(host, port))}: add its line. One that is damaged, @revoked or a @cert-authority does not count`;
      return [{ path: ["knownHosts"], message }];
    }),
  );
}

/**
 * Equal for entries of `nodes` that reach one machine, however an address is spelled. Equal hosts are different
 * machines on different ports, or behind different bastions. Undefined if a part of it is not known, or not valid.
 */
export function sshPlace(args: unknown, entry: unknown): string | undefined {
  const setting = (...path: string[]): unknown => sshSetting(args, entry, path);
  const [host, bastion] = [valueAt(entry, ["host"]), setting("proxy", "host") ?? ""];
  const [port, bastionPort] = [setting("port") ?? DEFAULT_PORT, setting("proxy", "port") ?? DEFAULT_PORT];
  if (typeof host !== "string" || typeof bastion !== "string") return undefined;
  if (typeof port !== "number" || typeof bastionPort !== "number") return undefined;
  const spelled = (name: string): string => parseAddress(name)?.toString() ?? name.replace(/\.$/, "");
  return addressOf({ host: spelled(host), ssh: { port, proxy: { host: spelled(bastion), port: bastionPort } } });
}
