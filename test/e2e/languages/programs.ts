// One program in three languages. `settings` has version, member, worker and labels, and what the lab's machines need.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "yaml";

const kind = (name) => `pulumi-kubeadm:${name}`;
const reference = (path) => `\${${path}}`;

export function editProject(folder, more) {
  const file = join(folder, "Pulumi.yaml");
  writeFileSync(file, stringify({ ...parse(readFileSync(file, "utf8")), ...more }, { aliasDuplicateObjects: false }));
}

export function writeYaml(folder, { site: lab, version, kubeProxyConfig, member, worker, labels, maxUnavailable }) {
  const site = {
    ...lab,
    ssh: { ...lab.ssh, privateKey: reference("sshKey") },
    registries: [reference("team.registry")],
  };
  const cluster = reference("main.cluster");
  const basic = { username: "robot", password: reference("password") };
  const withWorker = {
    general: {
      type: kind("WorkerPool"),
      properties: { ...site, cluster, maxUnavailable, nodes: { w1: { host: worker, labels } } },
    },
    ingress: { type: kind("NginxIngress"), properties: { cluster }, options: { dependsOn: [reference("general")] } },
  };
  editProject(folder, {
    config: { sshKey: { type: "string", secret: true }, password: { type: "string", secret: true } },
    resources: {
      team: { type: kind("PrivateRegistry"), properties: { host: "registry.example.com", basic } },
      main: {
        type: kind("ControlPlane"),
        properties: { ...site, version, kubeProxyConfig, nodes: { cp1: { host: member } } },
      },
      ...(worker && withWorker),
    },
    outputs: {
      kubeconfig: reference("main.kubeconfig"),
      clusterId: reference("main.cluster.id"),
      ...(worker && { workerIP: reference('general.nodes["w1"].nodeIP'), className: reference("ingress.className") }),
    },
  });
}

export function writePython(folder, settings) {
  copyFileSync(join(__dirname, "__main__.py"), join(folder, "__main__.py"));
  writeFileSync(join(folder, "settings.json"), JSON.stringify(settings));
}

/** For `stack.write`. */
export function inTypeScript({ pulumi, kubeadm }, { site: lab, version, kubeProxyConfig, member, worker, labels }) {
  const config = new pulumi.Config();
  const basic = { username: "robot", password: config.requireSecret("password") };
  const { registry } = new kubeadm.PrivateRegistry("team", { host: "registry.example.com", basic });
  const site = { ...lab, ssh: { ...lab.ssh, privateKey: config.requireSecret("sshKey") }, registries: [registry] };
  const nodes = { cp1: { host: member } };
  const plane = new kubeadm.ControlPlane("main", { ...site, version, kubeProxyConfig, nodes });
  if (worker) {
    const workers = { w1: { host: worker, labels } };
    const pool = new kubeadm.WorkerPool("general", { ...site, cluster: plane.cluster, nodes: workers });
    new kubeadm.NginxIngress("ingress", {}, { provider: plane.provider, dependsOn: pool });
  }
  return { plane };
}
