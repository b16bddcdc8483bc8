import { expect, it } from "vitest";
import { imported, importedText, leftKeys, whyLeft } from "./importing";

const INI = "kubespray/inventory.ini";
const withVariables = (text) => imported(INI, { "kubespray/group_vars/k8s_cluster/last.yml": text });

it("reads hosts, ranges, ports, the bastion, group_vars and host_vars", async () => {
  const { controlPlane, pools } = await imported(INI);
  const login = { user: "admin", password: { $secret: "sshPassword" } };
  expect(controlPlane.args).toMatchObject({
    version: "1.35.1",
    dnsDomain: "plant.example",
    podSubnet: "10.233.64.0/18",
    metricsServer: true,
    ssh: { ...login, proxy: { host: "gate.example.com", ...login } },
    nodes: { cp1: { host: "198.51.100.11", nodeIP: "192.0.2.11" } },
  });
  expect(pools[0].args.nodes).toEqual({
    node01: { host: "node01", labels: { disk: "ssd" } },
    node02: { host: "node02", ssh: { port: 2222 }, kubelet: { config: { maxPods: 60 } } },
  });
});

it("gives the same project for an inventory in INI and in YAML", async () => {
  const [ini, yaml] = [await imported(INI), await imported("kubespray/hosts.yaml")];
  expect({ ...yaml, mapped: [] }).toEqual({ ...ini, mapped: [] });
});

it("sums up the sample's defaults, and lists the rest and what is overridden", async () => {
  const project = await imported(INI);
  expect(project.defaults).toEqual(["bin_dir", "kube_cert_dir", "argocd_enabled"]);
  expect(leftKeys(project).sort()).toEqual([
    "ansible_become_password",
    "etcd_member_name",
    "kube_proxy_mode",
    "kube_version",
    "metallb_enabled",
  ]);
  expect(whyLeft(project, "kube_version")).toMatch(/overridden/);
});

it("is a rebuild with Kubespray's defaults, and says which stand in the way", async () => {
  const { verdict, obstacles } = await imported(INI);
  expect([verdict, obstacles]).toEqual([
    "rebuild",
    [/IPVS/, /etcd/, /certificates/].map((why) => expect.stringMatching(why)),
  ]);
});

it("adopts a cluster that is laid out as kubeadm's own, and keeps its Calico", async () => {
  const { verdict, controlPlane } = await withVariables(
    "{etcd_deployment_type: kubeadm, kube_proxy_mode: iptables, kube_cert_dir: /etc/kubernetes/pki}",
  );
  expect([verdict, controlPlane.args.podNetwork, controlPlane.args.adopt]).toEqual(["adopt", "none", true]);
});

it("takes the groups' old names, and lets a node of both groups run pods", async () => {
  const { controlPlane, pools } = await importedText("[kube-master]\nbox ansible_ssh_user=u\n[kube-node]\nbox\n");
  expect([controlPlane.args.taints, controlPlane.args.ssh, pools]).toEqual([[], { user: "u" }, []]);
});

it("turns kube-vip into virtualIP, and a load balancer into the endpoint", async () => {
  const balancer = "loadbalancer_apiserver: {address: 192.0.2.10, port: 8443}\n";
  expect((await withVariables(balancer)).controlPlane.args.controlPlaneEndpoint).toBe("192.0.2.10:8443");
  const vip = "kube_vip_enabled: true\nkube_vip_controlplane_enabled: true\nkube_vip_address: 192.0.2.10";
  const { args } = (await withVariables(balancer + vip)).controlPlane;
  expect([args.virtualIP, args.controlPlaneEndpoint]).toEqual([{ address: "192.0.2.10" }, undefined]);
});

it("writes dual-stack ranges with IPv4 first", async () => {
  const { args } = (await withVariables("{ipv6_stack: true, kube_pods_subnet_ipv6: 'fd00:1::/112'}")).controlPlane;
  expect(args.podSubnet).toBe("10.233.64.0/18,fd00:1::/112");
});

it("leaves out Jinja that it cannot fill in, and a secret behind another name", async () => {
  const project = await withVariables(
    'db_password: hidden-db\nkube_kubeadm_scheduler_extra_args: {a: "{{ x | int }}", b: "{{ db_password }}"}',
  );
  expect(whyLeft(project, "kube_kubeadm_scheduler_extra_args")).toMatch(/template/);
  expect(JSON.stringify(project)).not.toContain("hidden-");
});

it("names the variables' files that it does not read", async () => {
  const files = {
    "kubespray/group_vars/all/vault.yml": "$ANSIBLE_VAULT;1.1;AES256\n6162",
    "kubespray/host_vars/gone.yml": "a: 1",
  };
  const { notes } = await imported(INI, files);
  expect(notes.slice(0, 2)).toEqual([
    expect.stringMatching(/vault.yml is encrypted/),
    expect.stringMatching(/host_vars\/gone was not read/),
  ]);
});

it("finds the inventory in a folder, unless there are two", async () => {
  expect(
    (await imported("one", { "one/hosts.ini": "[kube_control_plane]\nbox" })).controlPlane.args.nodes,
  ).toHaveProperty("box");
  await expect(imported("kubespray")).rejects.toThrow("holds inventory.ini and hosts.yaml: name the one in use");
});

it("takes a password for a secret whatever it says", async () => {
  const { controlPlane } = await withVariables("ansible_password: true");
  expect(controlPlane.args.ssh.password).toEqual({ $secret: "sshPassword" });
});
