// One of the hosts in a k0sctl.yaml. The keys are those in the README of k0sproject/k0sctl.

import { flagsOf } from "../../../cluster/adoption/differences";
import { type Args, append, type Draft, put } from "../draft";
import type { Entry } from "../files/entry";
import { wordsOf } from "../files/words";
import { commaList, controlPlaneTaints, mapHttpProxy, pairsOf, taintOfText } from "./common";

const ROLES = ["controller", "controller+worker", "single", "worker"];

function loginOf(ssh: Entry): Args {
  return {
    user: ssh.at("user").text(),
    port: ssh.at("port").number(),
    privateKey: ssh.at("keyPath").file("keyFile"),
    hostKey: ssh.at("hostKey").text(),
  };
}

function whyNotMachine(host: Entry, role: string): string | undefined {
  if (host.at("winRM").isGiven || host.at("winrm").isGiven) return "Windows nodes are not supported.";
  if (host.at("reset").isOn()) return "k0sctl is told to remove this machine, so it is not listed.";
  return ROLES.includes(role) ? undefined : "This has no role that k0sctl knows. Add it to nodes yourself.";
}

export function mapHost(draft: Draft, host: Entry, profiles: Entry): void {
  const role = host.at("role").text() ?? "";
  const whyNot = whyNotMachine(host, role);
  if (whyNot) {
    host.leave(whyNot);
    return;
  }
  const ssh = host.at(["ssh", "openSSH"].find((key) => host.at(key).isGiven) ?? "ssh");
  const bastion = ssh.at("bastion");
  const address = ssh.at("address").text();
  const args: Args = {
    host: address,
    nodeIP: host.at("privateAddress").text(),
    ssh: {
      ...loginOf(ssh),
      proxy: bastion.isGiven ? { host: bastion.at("address").text(), ...loginOf(bastion) } : undefined,
    },
  };
  const given = mapInstallFlags(draft, host.at("installFlags"), args, profiles);
  const isUntainted = host.at("noTaints").isOn() || given.has("no-taints");
  const runsPods =
    role === "single" || given.has("single") || (isUntainted && (role !== "controller" || given.has("enable-worker")));
  if (role !== "worker") args.taints = controlPlaneTaints((args.taints as Args[] | undefined) ?? [], runsPods);
  const variable = (name: string): Entry =>
    host.at("environment", host.at("environment", name).isGiven ? name : name.toLowerCase());
  if (!draft.shared.httpProxy || variable("HTTPS_PROXY").value === (draft.shared.httpProxy as Args).url) {
    mapHttpProxy(draft, variable("HTTPS_PROXY"), variable("HTTP_PROXY"), [variable("NO_PROXY")]);
  }
  draft.machines.push({
    name: host.at("hostname").text() ?? address,
    role: role === "worker" ? "worker" : "control-plane",
    args,
  });
}

/** Returns the names of the flags that are on. */
function mapInstallFlags(draft: Draft, list: Entry, args: Args, profiles: Entry): Set<string> {
  const given = new Set<string>();
  const mappings: Record<string, (value: string) => void> = {
    labels: (value) => Object.assign(args, { labels: { ...(args.labels as Args), ...pairsOf(value) } }),
    taints: (value) => append(args, "taints", commaList(value).map(taintOfText)),
    "kubelet-extra-args": (value) => {
      const flags = flagsOf(wordsOf(value) ?? []);
      args.nodeIP = flags.find(({ name }) => name === "node-ip")?.value ?? args.nodeIP;
      append(
        args,
        "kubelet.extraArgs",
        flags.filter(({ name }) => name !== "node-ip"),
      );
    },
    "enable-cloud-provider": (value) => Object.assign(draft.controlPlane, { externalCloudProvider: value !== "false" }),
    "disable-components": (value) => {
      if (commaList(value).includes("metrics-server")) draft.controlPlane.metricsServer = false;
      if (commaList(value).includes("coredns")) put(draft.controlPlane, "clusterConfiguration.dns.disabled", true);
      if (commaList(value).includes("kube-proxy")) draft.controlPlane.kubeProxyMode = "none";
    },
    ...Object.fromEntries(["profile", "no-taints", "single", "enable-worker"].map((name) => [name, () => {}])),
  };
  let profile = "default";
  for (const item of list.items()) {
    const words = wordsOf(item.text() ?? "") ?? [];
    // After this flag comes one value, though that starts with dashes too.
    const flags = flagsOf(words[0] === "--kubelet-extra-args" ? [`${words[0]}=${words.slice(1).join(" ")}`] : words);
    const isUnknown =
      flags.some(({ name }) => !Object.hasOwn(mappings, name)) || (flags.length === 0 && words.length > 0);
    if (isUnknown) item.leave("This flag steers k0s's own program. For the kubelet's settings, use kubelet.config.");
    for (const { name, value } of flags.filter(({ name }) => Object.hasOwn(mappings, name))) {
      mappings[name]?.(value);
      if (value !== "false") given.add(name);
      if (name === "profile") profile = value;
    }
  }
  const chosen = profiles.items().find((one) => one.at("name").value === profile);
  if (chosen?.at("name").take()) args.kubelet = { ...(args.kubelet as Args), config: chosen.at("values").data() };
  return given;
}
