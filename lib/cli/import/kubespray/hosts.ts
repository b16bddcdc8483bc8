// The machines of a Kubespray inventory, and the variables that can differ between them.

import { dirname, resolve } from "node:path";
import { flagsOf } from "../../../cluster/adoption/differences";
import type { Args, Draft } from "../draft";
import type { Entry } from "../files/entry";
import { wordsOf } from "../files/words";
import { controlPlaneTaints, perFamily, taintOfText, unless } from "../tools/common";
import { WHY } from "../tools/reasons";
import type { Variables } from "./variables";

/** One host's variable, by its name and any older ones. */
export type Ask = (...names: string[]) => Entry;

export function mapHosts(draft: Draft, variables: Variables, isDualStack: boolean): void {
  const { inventory } = variables;
  const [members, workers, etcd] = ["kube_control_plane", "kube_node", "etcd"].map((group) => inventory.hostsOf(group));
  const askOf =
    (host: string): Ask =>
    (...names) =>
      variables.of(host, ...names);
  // Playbooks run from Kubespray's own folder, which holds inventory/NAME/.
  const folder = resolve(dirname(inventory.file)).replace(/\/inventory\/[^/]+$/, "");
  const bastion = inventory.hosts.has("bastion") ? askOf("bastion") : undefined;
  const proxy = bastion && { host: addressOf(bastion, "bastion"), ...loginOf(bastion, folder) };
  for (const name of inventory.hosts.keys()) {
    const [isMember, isWorker] = [members?.has(name) ?? false, workers?.has(name) ?? false];
    if (!isMember && etcd?.has(name))
      draft.notes.push(`${name} is in the group etcd, and will not run etcd. ${WHY.etcd}`);
    if (!isMember && !isWorker) {
      if (name !== "bastion")
        draft.notes.push(`${name} is in neither kube_control_plane nor kube_node, so it is not listed.`);
      continue;
    }
    const ask = askOf(name);
    const taints = ask("node_taints").texts().map(taintOfText);
    const address = ask("ip");
    if (ask("access_ip").value === address.value) ask("access_ip").take();
    draft.machines.push({
      name: ask("kube_override_hostname").text() ?? name,
      role: isMember ? "control-plane" : "worker",
      args: {
        host: addressOf(ask, name),
        nodeIP: perFamily(address.text(), isDualStack && address.isGiven ? ask("ip6").text() : undefined),
        ssh: { ...loginOf(ask, folder), proxy },
        labels: ask("node_labels").textMap(),
        taints: isMember ? controlPlaneTaints(taints, isWorker) : taints,
        kubelet: kubeletOf(ask),
      },
    });
    if (!ask("ansible_user", "ansible_ssh_user").isGiven) {
      draft.todo.push(
        "The inventory names no SSH user, so the program logs in as root. If that is wrong, set ssh.user.",
      );
    }
  }
}

function addressOf(ask: Ask, name: string): string | undefined {
  const address = ask("ansible_host", "ansible_ssh_host");
  return address.isGiven ? address.text() : name;
}

function loginOf(ask: Ask, folder: string): Args {
  return {
    user: ask("ansible_user", "ansible_ssh_user").text(),
    port: ask("ansible_port", "ansible_ssh_port").number(),
    privateKey: ask("ansible_ssh_private_key_file", "ansible_private_key_file").file("keyFile", folder),
    password: ask("ansible_password", "ansible_ssh_pass", "ansible_ssh_password").secret(),
  };
}

function reservedOf(ask: Ask, whose: "kube" | "system", usual: Args): Args | undefined {
  const given = Object.entries({ cpu: "cpu", memory: "memory", "ephemeral-storage": "ephemeral_storage", pid: "pid" });
  const amounts = Object.fromEntries(given.map(([key, name]) => [key, ask(`${whose}_${name}_reserved`).text()]));
  if (!ask(`${whose}_reserved`).isOn() && !Object.values(amounts).some(Boolean)) return undefined;
  return { ...amounts, cpu: amounts.cpu ?? usual.cpu, memory: amounts.memory ?? usual.memory };
}

function kubeletOf(ask: Ask): Args {
  const gates = [...ask("kube_feature_gates").texts(), ...ask("kubelet_feature_gates").texts()].map((gate) =>
    gate.split("="),
  );
  const config = {
    maxPods: unless(110, ask("kubelet_max_pods").number()),
    podPidsLimit: ask("kubelet_pod_pids_limit").value === -1 ? undefined : ask("kubelet_pod_pids_limit").number(),
    containerLogMaxFiles: unless(5, ask("kubelet_logfiles_max_nr").number()),
    containerLogMaxSize: unless("10Mi", ask("kubelet_logfiles_max_size").text()),
    failSwapOn: unless(true, ask("kubelet_fail_swap_on").isOn()),
    kubeReserved: reservedOf(ask, "kube", { cpu: "100m", memory: "256Mi" }),
    systemReserved: reservedOf(ask, "system", { cpu: "500m", memory: "512Mi" }),
    evictionHard: ask("eviction_hard").textMap(),
    featureGates: Object.fromEntries(gates.map(([name, value]) => [name, value?.toLowerCase() === "true"])),
    ...Object.fromEntries(
      ask("kubelet_config_extra_args")
        .entries()
        .map(([key, entry]) => [key, entry.data()]),
    ),
  };
  return {
    config,
    extraArgs: flagsOf(
      ask("kubelet_custom_flags")
        .texts()
        .flatMap((text) => wordsOf(text) ?? []),
    ),
  };
}
