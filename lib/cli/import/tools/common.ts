// Settings that several tools write in the same way.

import type { Flag } from "../../../cluster/adoption/differences";
import { CONTROL_PLANE_TAINT } from "../../../cluster/plan/plan";
import { type Args, append, type Draft, put } from "../draft";
import type { Entry } from "../files/entry";

/** Leaves out the flags that have no value. */
export function flagList(flags: Record<string, string | number | undefined>): Flag[] {
  return Object.entries(flags).flatMap(([name, value]) =>
    value === undefined ? [] : [{ name: name.replace(/^-+/, ""), value: String(value) }],
  );
}

/** Adds to a static pod's or the kubelet's flags. */
export function addFlags(args: Args, program: string, flags: Record<string, string | number | undefined>): void {
  append(args, `${program}.extraArgs`, flagList(flags));
}

/** A list of admission plugins is one flag, which several settings may add to. */
export function enablePlugins({ controlPlane }: Draft, plugins: string[]): void {
  if (plugins.length === 0) return;
  const flags = (controlPlane.apiServer as { extraArgs?: Flag[] } | undefined)?.extraArgs;
  const flag = flags?.find(({ name }) => name === "enable-admission-plugins");
  if (flag) flag.value = [...new Set([...flag.value.split(","), ...plugins])].join(",");
  else addFlags(controlPlane, "apiServer", { "enable-admission-plugins": plugins.join(",") });
}

export function unless<T>(usual: T, value: T | undefined): T | undefined {
  return value === usual ? undefined : value;
}

/** "a=1,b=2" as a map. */
export function pairsOf(text: string | undefined, sign: RegExp = /=/): Record<string, string> {
  const pairs = commaList(text).map((pair) => {
    const [key = "", ...value] = pair.split(sign);
    return [key, value.join("=")];
  });
  return Object.fromEntries(pairs);
}

export function commaList(text: string | undefined): string[] {
  return (text ?? "").split(/[\s,]+/).filter(Boolean);
}

/** As kubectl writes a taint: key=value:Effect. */
export function taintOfText(text: string): Args {
  const [pair = "", effect] = text.split(":");
  const [key, value] = pair.split("=");
  return { key, value: value || undefined, effect };
}

export function taintsOf(list: Entry): Args[] {
  return list.items().map((taint) => ({
    key: taint.at("key").text(),
    value: taint.at("value").text(),
    effect: taint.at("effect").text(),
  }));
}

/** One value for each address family, as kubeadm writes them. */
export function perFamily(ipv4: string | undefined, ipv6: string | undefined): string | undefined {
  return ipv4 && ipv6 ? `${ipv4},${ipv6}` : ipv4;
}

/** Go's durations, such as "1h30m". */
export function secondsOf(entry: Entry): number | undefined {
  const text = entry.text();
  if (text === undefined) return undefined;
  const [whole, hours = 0, minutes = 0, seconds = 0] = /^(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s?)?$/.exec(text) ?? [];
  if (!whole) return entry.leave("This is not a duration in hours, minutes and seconds. Set the argument yourself.");
  return Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
}

/** A count, or a share of the workers, which must be in the draft by now. */
export function mapMaxUnavailable(draft: Draft, amount: string | undefined): void {
  if (amount === undefined) return;
  const workers = draft.machines.filter(({ role }) => role === "worker").length;
  const count = amount.endsWith("%") ? Math.floor((Number.parseInt(amount, 10) * workers) / 100) : Number(amount);
  put(draft.pools, "maxUnavailable", unless(1, Math.max(1, count)));
}

export function mapHttpProxy(draft: Draft, https: Entry, http: Entry, noProxy: Entry[]): void {
  const [secure, plain] = [https.text(), http.text()];
  if (secure && plain && secure !== plain) http.leave("httpProxy has one URL for both, and that for HTTPS was taken.");
  const url = secure ?? plain;
  if (url === undefined) return;
  const direct = noProxy.flatMap((entry) => commaList(entry.text()));
  draft.shared.httpProxy = { url: url.includes("://") ? url : `http://${url}`, noProxy: direct };
}

/** The taints of a control-plane node that also runs ordinary pods, or does not. */
export function controlPlaneTaints(own: Args[], runsPods: boolean): Args[] | undefined {
  if (runsPods) return own;
  return own.length > 0 ? [CONTROL_PLANE_TAINT, ...own] : undefined;
}
