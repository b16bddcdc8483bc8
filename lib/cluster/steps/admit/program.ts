import { fromBase64 } from "../../../text/decode";
import { kubeadmAddOnDigests } from "../../add-ons/add-ons";
import { dnsSettings } from "../../add-ons/dns";
import { isWanted, OPTIONAL_ADD_ONS } from "../../add-ons/optional";
import type { Membership } from "../../membership/membership";
import { ABANDONED, NODE_VARIABLES, perNode, whenPreparedOrAskedAgain } from "../../membership/membership";
import { membershipScripts } from "../../membership/scripts";
import { hasOwnIPv6Mask, MOVE_VARIABLES } from "../../moves/variables";
import type { Role } from "../../plan/plan";
import { encryptsSecrets } from "../../plan/plan";
import { podNetworkOf } from "../../pod-network/catalog";
import type { Answer } from "../../shell/answer";
import { converted, requiredText, rowsOf, textList } from "../../shell/answer";
import type { ShellProgram, Variables } from "../../shell/program";

export interface AdmitInput extends Membership {
  /** The claim of the control plane whose deletion would skip this pool's own. */
  deletedWith?: string;
}

export const ADMISSION = {
  stamp: requiredText,
  /** The nonces in the ledger: machines that must not be wiped. */
  keep: textList,
  /** Running members that have to make way before anything joins. */
  replaced: textList,
  /** Listed nodes that are down or cordoned. */
  unavailable: textList,
  /** Secret. The files that control-plane nodes share, by their name under /etc/kubernetes/pki. */
  pki: converted(rowsOf("name", "base64"), (files): Record<string, string> => {
    return Object.fromEntries(files.map(({ name, base64 }) => [name, fromBase64(base64)]));
  }),
};

export type Admission = Answer<typeof ADMISSION>;

const SHARED_VARIABLES: Variables<AdmitInput> = {
  ...NODE_VARIABLES,
  ...MOVE_VARIABLES,
  CLAIM: ({ claim }) => claim,
  DELETED_WITH: ({ deletedWith }) => deletedWith,
  CLUSTER_OF: perNode(({ facts }) => facts.cluster),
  PREPARED_AT: perNode(({ facts }) => facts.preparedAt),
  MTU_OF: perNode(({ plan, facts }) => (podNetworkOf(plan.cluster)?.needsEqualMtus ? facts.mtu : undefined)),
  TUNNEL_MTU: ({ plan }) => plan.cluster.flannel?.mtu,
  VIRTUAL_IP: ({ plan }) => plan.args.virtualIP?.address,
  VIRTUAL_IP_USE: ({ nodes }) => nodes.flatMap(({ facts }) => facts.virtualIP ?? []),
  ABANDONED,
};

const ROLE_VARIABLES: Record<Role, Variables<AdmitInput>> = {
  worker: {
    MAX_UNAVAILABLE: ({ maxUnavailable }) => maxUnavailable,
    STAMP_OF: perNode(({ facts }) => facts.stamp),
    TOKEN_OF: perNode(({ facts }) => facts.token),
    DRAIN_DUE: perNode(({ facts }) => facts.drainDue),
  },
  "control-plane": {
    ADOPTED_ADD_ONS: ({ plan, nodes }) => {
      const digests = nodes.some(({ facts }) => facts.found) ? Object.entries(kubeadmAddOnDigests(plan)) : [];
      return digests.map((entry) => entry.join(":")).join(" ");
    },
    CONTESTED: ({ plan }) => {
      const wanted = OPTIONAL_ADD_ONS.filter((addOn) => addOn.contested && isWanted(addOn, plan));
      return Object.fromEntries(wanted.map(({ argument, contested }) => [argument, contested]));
    },
    HAS_DNS_SETTINGS: ({ plan }) => dnsSettings(plan) !== undefined,
    VERSION: ({ plan }) => plan.cluster.version,
    POD_SUBNET: ({ plan }) => plan.cluster.podSubnet,
    SERVICE_SUBNET: ({ plan }) => plan.cluster.serviceSubnet,
    HAS_OWN_IPV6_MASK: ({ plan }) => hasOwnIPv6Mask(plan),
    ENCRYPT_SECRETS: ({ plan }) => encryptsSecrets(plan),
    POD_NETWORK_NAME: ({ plan }) => plan.cluster.podNetwork,
    FIXED: ({ plan: { cluster } }) => ({ clusterName: cluster.name, dnsDomain: cluster.dnsDomain }),
  },
};

export function admitProgram(role: Role): ShellProgram<AdmitInput> {
  const own = ["admit", "mtu", role, ...(role === "worker" ? ["tokens"] : [])];
  const ofControlPlane = ["add-ons/conflicts", "add-ons/default-corefile", "endpoint/kubeconfigs", "moves/beginning"];
  const shared = ["virtual-ip/admission", "moves/record", "moves/progress", "moves/admission"];
  const { pki, ...poolAnswer } = ADMISSION;
  return {
    entry: "step_admit",
    scripts: [
      ...membershipScripts(role),
      ...[...shared, ...(role === "worker" ? [] : ofControlPlane)].map((name) => `cluster/${name}`),
      ...own.map((name) => `cluster/steps/admit/${name}`),
    ],
    variables: { ...SHARED_VARIABLES, ...ROLE_VARIABLES[role] },
    rerunOn: whenPreparedOrAskedAgain,
    answer: role === "worker" ? poolAnswer : ADMISSION,
  };
}
