// A cluster made as kubeadm's own guide makes one, without the product. `run(machine, script)` runs bash there as root.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FLANNEL } from "../../../lib/cluster/pod-network/flannel";
import { downloads } from "../../../lib/releases/artifacts";
import { quote } from "../../../lib/text/shell-quote";

const WAIVED = "--ignore-preflight-errors SystemVerification";
export const KUBECTL = "kubectl --kubeconfig /etc/kubernetes/admin.conf";

/** flannel under upstream's name, as a user's own pod network. */
export function ownFlannel(apiHost, apiPort) {
  const objects = FLANNEL.objects({ podSubnet: "10.244.0.0/16", apiHost, apiPort });
  return JSON.parse(JSON.stringify(objects).replaceAll("pulumi-kubeadm-flannel", "kube-flannel"));
}

function flannelImages() {
  const { spec } = ownFlannel("api", 6443).find(({ kind }) => kind === "DaemonSet").spec.template;
  return [...new Set([...spec.initContainers, ...spec.containers].map(({ image }) => image))];
}

export function byHand(lab, run) {
  const [version] = lab.versions;
  const arch = process.arch === "x64" ? "amd64" : "arm64";
  const releases = downloads({ role: "worker", arch, clusterVersion: version, kubeletVersion: version });
  const variables = [
    ["VERSION", version],
    ["LAB_CA", lab.site.trustedCAs[0]],
    ...releases.map(({ name, url }) => [name.toUpperCase(), url]),
  ];
  const script = (file) =>
    [...variables.map(([name, value]) => `${name}=${quote(value)}`), readFileSync(join(__dirname, file))].join("\n");
  const pullImages = (machine, { isMember, of = version }) =>
    run(
      machine,
      `set -eo pipefail
       { kubeadm config images list --kubernetes-version ${of} | grep -E '${isMember ? "." : "pause|kube-proxy"}'; echo ${flannelImages().join(" ")}; } |
         xargs -n1 -P0 crictl -r unix:///run/containerd/containerd.sock pull`,
    );
  return {
    prepare: (machine) => run(machine, script("host.sh")),
    /** For the benchmark. Without its address, kubeadm and the kubelet keep asking DNS for the node's name, and wait 5 s each time. */
    prepareWithAddress(machine) {
      const address = lab.hosts[machine];
      const named = `echo ${address} ${machine} >>/etc/hosts; echo KUBELET_EXTRA_ARGS=--node-ip=${address} >/etc/default/kubelet`;
      return run(machine, `${named}\n${script("host.sh")}`);
    },
    /** Side by side, and before they are needed, which kubeadm and the kubelet do not do. */
    pullImages,
    /** In place of `prepare`, on a machine of the kind "sparse". */
    installPackages: (machine) => run(machine, script("packages.sh")),
    /** Returns the command that joins a worker, and with --upload-certs the key for a control-plane node. */
    async init(machine, settings = {}, flags = "") {
      const documents = [
        {
          apiVersion: "kubeadm.k8s.io/v1beta4",
          kind: "ClusterConfiguration",
          kubernetesVersion: version,
          networking: { podSubnet: "10.244.0.0/16" },
          ...settings,
        },
        { apiVersion: "kubelet.config.k8s.io/v1beta1", kind: "KubeletConfiguration", ...lab.site.kubelet.config },
        {
          apiVersion: "kubeproxy.config.k8s.io/v1alpha1",
          kind: "KubeProxyConfiguration",
          ...lab.controlPlane.kubeProxyConfig,
        },
      ];
      const network = { apiVersion: "v1", kind: "List", items: ownFlannel(lab.hosts[machine], 6443) };
      const printed = await run(
        machine,
        `set -e
         echo ${quote(documents.map((document) => JSON.stringify(document)).join("\n---\n"))} >/root/kubeadm.yaml
         kubeadm init --config /root/kubeadm.yaml --node-name ${machine} ${WAIVED} ${flags}
         echo ${quote(JSON.stringify(network))} | ${KUBECTL} apply -f -`,
      );
      const [, join] = /(kubeadm join \S+ --token \S+ \\\s+--discovery-token-ca-cert-hash \S+)/.exec(printed);
      return { join, certificateKey: /--certificate-key (\w+)/.exec(printed)?.[1] };
    },
    join: (machine, command) => run(machine, `${command} --node-name ${machine} ${WAIVED}`),
    /** All nodes download first, side by side. Then each is upgraded, drained, restarted and awaited in turn. */
    async upgrade(to, members, workers) {
      const url = (name) => releases.find((release) => release.name === name).url.replace(version, to);
      const download = async (machine) => {
        const files = ["kubeadm", "kubelet", "kubectl"].map((name) => `-o ${name} ${url(name)}`).join(" ");
        await run(
          machine,
          `cd /root && curl -fsSLZ ${files} && chmod +x kube{adm,let,ctl} && mv kubeadm /usr/local/bin/`,
        );
        await pullImages(machine, { isMember: members.includes(machine), of: to });
      };
      const downloaded = new Map([...members, ...workers].map((machine) => [machine, download(machine)]));
      for (const [machine, done] of downloaded) {
        await done;
        await run(machine, `kubeadm upgrade ${machine === members[0] ? `apply v${to} --yes` : "node"} ${WAIVED}`);
        await run(members[0], `${KUBECTL} drain ${machine} --ignore-daemonsets --delete-emptydir-data`);
        await run(machine, "mv /root/kube{let,ctl} /usr/local/bin/ && systemctl restart kubelet");
        const isBack = `--for=jsonpath={.status.nodeInfo.kubeletVersion}=v${to} --for=condition=Ready --timeout=300s`;
        await run(members[0], `${KUBECTL} wait node ${machine} ${isBack} && ${KUBECTL} uncordon ${machine}`);
      }
    },
  };
}
