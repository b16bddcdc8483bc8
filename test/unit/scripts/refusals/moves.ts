import { CONTROL_PLANE } from "../fakes/control-plane";
import { table } from "./table";

const POOL = "joined cp1; ROLE=worker; members w1 w2";
const DUAL = "POD_SUBNET+=,fd00:1::/56 SERVICE_SUBNET+=,fd00:2::/112";
const GAINING = `${POOL}; moving kind ipv6 planned yes range.w1 fd00:1:0:ff::/64; listed w1 ipv6=fd00::21; node w1 ranges=10.244.1.0/24`;
const ADDRESS = `joined w1; ${DUAL}; printing device_with eth0; printing addresses 192.0.2.21`;
const STAGED = `joined w1; PROXY_IMAGE=""; printing staged_endpoint old:6443`;

// biome-ignore format: a row to a line or two
export const moves = [
  ...table("pool admit", POOL, "check_and_plan",
    ["a record of a later format", "echo format 2 >$API/move", "echo format 1 >$API/move", "has format 2, which this version of pulumi-kubeadm cannot read"],
    ["a newcomer while the daemons need a proxy that it would lack",
      "moving kind endpoint to api:6443 daemons $LOOPBACK; listed w3 cluster=", "moving daemons lb:6443", "w3: a new node has no loopback proxy"],
    ["a newcomer that knows only the old endpoint", "moving kind endpoint to lb:6443 daemons api:6443; listed w3 cluster=", "API_ENDPOINT=lb:6443", "this pool's cluster still names api:6443"],
  ),
  ...table("pool admit", GAINING, "check_and_plan",
    ["to delete a Node that has a finalizer", "node w1 finalizers=example.com/end", "node w1 finalizers=", "has the finalizer example.com/end"],
    ["a node that IPv6 does not reach", "answers() { [[ $1 != *:* ]]; }", "succeeding answers", "reaches its kubelet at 192.0.2.21, and not at fd00::21"],
  ),
  ...table("control-plane admit", CONTROL_PLANE, "check_and_plan",
    ["two moves at once", `${DUAL}; API_ENDPOINT=lb:6443`, "API_ENDPOINT=api:6443", "cannot move its endpoint and gain IPv6 at the same time"],
    ["a new endpoint with a member offline", "offline cp3; API_ENDPOINT=lb:6443", "API_ENDPOINT=api:6443", "cp3: controlPlaneEndpoint cannot change while this member is offline"],
    ["a new endpoint while a running member leaves", "unlist cp3; API_ENDPOINT=lb:6443", "etcd_member cp3 down", "cp3: a running member cannot leave in the run"],
    ["to remove the machine of the old endpoint while nodes use it",
      "moving kind endpoint to api:6443 from 192.0.2.13:6443 daemons 192.0.2.13:6443; unlist cp3; getent() { echo $2; }", "moving kind ''", "cp3: the endpoint is still moving away from this machine"],
    ["another IPv4 range", "POD_SUBNET=10.244.0.0/17", "POD_SUBNET=10.244.0.0/16", 'podSubnet is fixed for the life of a cluster, but for adding an IPv6 range. This one has "10.244.0.0/16"'],
    ["to take IPv6 out once a Node has a range", "moving kind ipv6; node cp2 'ranges=10.244.1.0/24 fd00:1:0:ff::/64'", "node cp2 ranges=10.244.1.0/24", "these Nodes already have a range of it: cp2"],
    ["another range for Services than an undone run has left", `${DUAL}; SERVICE_RANGES='10.96.0.0/12 fd00:9::/112'`, "SERVICE_SUBNET=10.96.0.0/12,fd00:9::/112", "the cluster keeps fd00:9::/112 for Services"],
    ["to take IPv6 out while a Node is being made again", "moving kind ipv6 node.cp2 e30=", "sed -i /^node/d $API/move", "already have a range of it: cp2"],
    ["to remove the machine of the endpoint before the last",
      "moving kind endpoint to api:6443 from 'b:1 192.0.2.13:6443' daemons b:1; node w1 endpoint=192.0.2.13:6443; unlist cp3; getent() { echo $2; }", "node w1 endpoint=b:1", "cp3: the endpoint is still moving away"],
    ["to add IPv6 with ranges of another size", `${DUAL}; HAS_OWN_IPV6_MASK=yes`, "HAS_OWN_IPV6_MASK=no", "only with a /64 for each node"],
    ["to add IPv6 with a member offline", `${DUAL}; offline cp3`, "OFFLINE=(); listed cp3", "IPv6 cannot be added while cp3 is offline"],
  ),
  ...table("settle", `${GAINING}; read_progress; PLANNED=(); IPV6_PREFIX=fd00:1:0 IPV6_FIRST=0; MOVE=()`, "assign_ipv6_ranges",
    ["a node for which no range is left", "IPV6_LAST=0", "IPV6_LAST=1", "w1: podSubnet has no IPv6 range left"],
  ),
  ...table("pool settle", `${GAINING}; succeeding kubectl create_saved_node; kube_once() { [[ $* != *podCIDRs*finalizers* ]] || print_node w1 podCIDRs; }`, "make_node_again w1",
    ["a node that has no range kept", "MOVE[range.w1]=", "MOVE[range.w1]=fd00:1:0:fe::/64", "no IPv6 range is kept for this node"],
    ["to go on when the Node stays", "failing kubectl", "succeeding kubectl", "the Node was not deleted"],
  ),
  ...table("pool settle", `${POOL}; moving kind ipv6 planned yes; for n in w1 w2; do node $n address=fd00::1; done; DAEMONS=$FLANNEL_DAEMON NETWORK_FAULT=Broken.
    succeeding put_back_add_on daemons_stay_up`, "advance_ipv6_move",
    ["a pod network that fails with IPv6", "failing prove_whole_network", "succeeding prove_whole_network", "was put back to IPv4 alone. Broken."],
  ),
  ...table("worker", ADDRESS, "choose_ipv6_address",
    ["a machine without IPv6", "printing lasting_ipv6_addresses ''", "POD_SUBNET=10.244.0.0/16", "has no lasting IPv6 address on eth0"],
    ["another address than the kubelet has",
      "file $CONFIG/node.env NODE_IP=192.0.2.21,fd00::21; printing lasting_ipv6_addresses fd00::5", "printing lasting_ipv6_addresses 'fd00::5 fd00::21'", "joined with fd00::21 and cannot move to fd00::5"],
  ),
  ...table("worker", STAGED, "check_new_endpoint",
    ["an endpoint that leads elsewhere", "failing curl", "printing staged_endpoint api:6443", "[Endpoint] from here, api:6443 does not lead to this cluster's API servers"],
  ),
  ...table("worker", "joined w1; file $ROOT/etc/kubernetes/kubelet.conf '  server: https://old:6443'", "move_kubelet",
    ["a kubelet that stays down", "failing restart_and_wait", "succeeding restart_and_wait", "kubelet does not start with the new endpoint"],
  ),
];
