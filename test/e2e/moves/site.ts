// What the scenarios of moves share: a pool in another stack, a load balancer, and a look at who uses which endpoint.
import { join } from "node:path";
import { eventually } from "../harness/process";

export const LOOPBACK = "127.0.0.1:7443";
export const BALANCER = "10.77.0.1:16443";
export const DUAL_STACK = {
  podSubnet: "10.244.0.0/16, fd00:10:244::/56",
  serviceSubnet: "10.96.0.0/12,fd00:10:96::/112",
};

export function poolProgram({ pulumi, kubeadm, lab }, args) {
  const cluster = new pulumi.StackReference("organization/lab/test").requireOutput("cluster");
  return { pools: { remote: new kubeadm.WorkerPool("remote", { ...lab.site, cluster, ...args }) } };
}

/** Returns a function that ends it. */
export async function startBalancer(lab, members) {
  const program = [
    "node",
    join(__dirname, "balancer.mjs"),
    ...BALANCER.split(":"),
    ...members.map((name) => lab.hosts[name]),
  ];
  const pid = await lab.run(["sh", "-c", '"$@" >/dev/null 2>&1 & echo $!', "sh", ...program]);
  await eventually(30, () => lab.run(["curl", "-sSk", `https://${BALANCER}/livez`]));
  return () => process.kill(Number(pid));
}

const serverIn = (kubeconfig) => /server: "?https:\/\/([^\s"]+)/.exec(kubeconfig)[1];

/** The endpoint that each of the cluster's records and daemons names. */
export async function endpointsInCluster(stack) {
  const data = async (namespace, name) => (await stack.get("-n", namespace, `configmap/${name}`)).data;
  const { items } = await stack.get("-n", "kube-system", "daemonsets");
  const ours = items.filter(({ metadata }) => metadata.name.startsWith("pulumi-kubeadm-"));
  const endpointOf = ({ env }) =>
    ["HOST", "PORT"].map((part) => env.find(({ name }) => name === `KUBERNETES_SERVICE_${part}`).value).join(":");
  return {
    kubeadm: /controlPlaneEndpoint: (\S+)/.exec((await data("kube-system", "kubeadm-config")).ClusterConfiguration)[1],
    "cluster-info": serverIn((await data("kube-public", "cluster-info")).kubeconfig),
    "kube-proxy": serverIn((await data("kube-system", "kube-proxy"))["kubeconfig.conf"]),
    ...Object.fromEntries(
      ours.map(({ metadata, spec }) => [metadata.name, endpointOf(spec.template.spec.containers[0])]),
    ),
  };
}

/** The endpoint in each machine's kubeconfig: the administrator's on a member, and the kubelet's on a worker. */
export async function endpointsOn(lab, machines) {
  const read = (machine) =>
    lab.ssh(machine, "cd /etc/kubernetes; grep -hs server: admin.conf || grep server: kubelet.conf");
  return Object.fromEntries(await Promise.all(machines.map(async (name) => [name, serverIn(await read(name))])));
}

/** The distinct endpoints that the cluster and the machines name. */
export async function endpointsInUse(lab, stack, machines) {
  return [...new Set(Object.values({ ...(await endpointsInCluster(stack)), ...(await endpointsOn(lab, machines)) }))];
}

/** A Service of both families for the pods of `webServer(name)`. Returns its addresses, IPv4 first. */
export async function dualStackService(stack, name) {
  const spec = { selector: { app: name }, ports: [{ port: 80 }], ipFamilyPolicy: "RequireDualStack" };
  await stack.apply({ apiVersion: "v1", kind: "Service", metadata: { name: `${name}-dual` }, spec });
  return (await stack.get(`service/${name}-dual`)).spec.clusterIPs;
}

export const fetchFrom = (stack, pod, address) =>
  stack.kubectl(
    "exec",
    pod,
    "--",
    "curl",
    "-fsSg",
    "-m3",
    `http://${address.includes(":") ? `[${address}]` : address}`,
  );
