import { apiEndpoint } from "../../plan/plan";
import { fromBase64, Report, type Variables } from "../../shell/variables";
import { clusterScripts, type Membership, membershipVariables, perNode } from "../../membership/membership";
import { packedInput } from "../../shell/program";
import { addOnDigests } from "../settle/program";

function controlPlaneVariables({ group, nodes }: Membership): Variables {
  const { cluster, args } = group;
  const adopted = nodes.some(({ facts }) => facts.found) ? Object.entries(addOnDigests(group)) : [];
  return {
    ADOPTED_ADD_ONS: adopted.map((entry) => entry.join(":")).join(" "),
    VERSION: cluster.version,
    API_HOST: cluster.apiHost,
    ENCRYPT_SECRETS: args.encryptSecrets ?? true,
    POD_NETWORK_NAME: cluster.podNetwork,
    FIXED: {
      clusterName: `clusterName ${cluster.name}`,
      controlPlaneEndpoint: `controlPlaneEndpoint ${apiEndpoint(cluster)}`,
      podSubnet: `podSubnet ${cluster.podSubnet}`,
      serviceSubnet: `serviceSubnet ${cluster.serviceSubnet}`,
      dnsDomain: `dnsDomain ${cluster.dnsDomain}`,
    },
  };
}

/**
 * `deletedWith` is the claim of the control plane whose deletion would skip this pool's own.
 * The step "replace" does all that "admit" does, and drains the running members that have to make way.
 */
export function admitInput(step: "admit" | "replace", membership: Membership, deletedWith?: string): string {
  const { group, nodes } = membership;
  const variables = {
    ...membershipVariables(membership),
    DELETED_WITH: deletedWith,
    CLUSTER_OF: perNode(nodes, ({ facts }) => facts.cluster),
    TOKEN_OF: perNode(nodes, ({ facts }) => facts.token),
    PREPARED_AT: perNode(nodes, ({ facts }) => facts.preparedAt),
    MTU_OF: perNode(group.cluster.podNetwork === "flannel" ? nodes : [], ({ facts }) => facts.mtu),
    DRAIN_DUE: perNode(nodes, ({ facts }) => facts.drainDue),
    ...(group.role === "control-plane" && controlPlaneVariables(membership)),
  };
  return packedInput(
    variables,
    clusterScripts(group, ["cluster/newcomers", "cluster/admit"], ["cluster/admit-control-plane"]),
    `step_${step}`,
  );
}

export interface Admission {
  stamp: string;
  /** The nonces in the ledger: machines that must not be wiped. */
  keep: string[];
  /** Running members that have to make way before anything joins. */
  replaced: string[];
  /** Listed nodes that are down or cordoned. */
  unavailable: string[];
  /** Secret. The files that control-plane nodes share, by their name under /etc/kubernetes/pki. */
  pki: Record<string, string>;
}

export function parseAdmission(stdout: string): Admission {
  const report = new Report(stdout);
  const files = report.all("pki").map((line) => line.split(" "));
  return {
    stamp: report.one("stamp"),
    keep: report.all("keep"),
    replaced: report.all("replaced"),
    unavailable: report.all("unavailable"),
    pki: Object.fromEntries(files.map(([name, text = ""]) => [name, fromBase64(text)])),
  };
}
