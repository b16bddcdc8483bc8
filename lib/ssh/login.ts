import type { Resolved } from "../pulumi/resolved";
import { cleanKey } from "../validation/pem";
import type { Ssh } from "./args";

export type SshSpec = Resolved<Ssh>;

type Login = Omit<SshSpec, "proxy">;

/** With the pauses between attempts, a refused port is tried for two minutes: time for a VM to boot. */
export const DIAL_ERROR_LIMIT = 32;
/** Fifteen minutes or more, since servers can take that long to restart. */
export const REBOOT_DIAL_ERROR_LIMIT = 190;
/** Short, because a machine that is off uses all of it at every attempt. */
export const PER_DIAL_TIMEOUT_SECONDS = 5;

function cleanLogin<T extends Login>(login: T): T {
  return {
    ...login,
    privateKey: login.privateKey === undefined ? undefined : cleanKey(login.privateKey),
    hostKey: login.hostKey === undefined ? undefined : cleanKey(login.hostKey).trimEnd(),
  };
}

/** A login with its keys as SSH clients want them, however they were saved. */
export function cleanSsh({ proxy, ...login }: SshSpec = {}): SshSpec {
  return { ...cleanLogin(login), proxy: proxy && cleanLogin(proxy) };
}

export function connection(host: string, ssh: SshSpec = {}): SshSpec & { host: string } {
  return {
    ...cleanSsh(ssh),
    host,
    dialErrorLimit: ssh.dialErrorLimit ?? DIAL_ERROR_LIMIT,
    perDialTimeout: ssh.perDialTimeout ?? PER_DIAL_TIMEOUT_SECONDS,
  };
}
