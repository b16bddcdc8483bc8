import { BUCKET } from "../fakes/bucket";
import { table } from "./table";

const MEMBER = "joined cp1; members cp1";
const FOLLOW = `joined w1; KEYS=new CA_CERTIFICATE=ours; succeeding trust_on_node is_from_newest_ca restart_and_wait node_is_back`;
const SECRETS = `${MEMBER}; SECRET_PREFIX=k8s:enc:secretbox:v1:new:; file $MANIFESTS/kube-apiserver.yaml; echo old >stored
  etcd_at() { printf '"Key" : "/registry/secrets/shop/db"\\n"Value" : "k8s:enc:secretbox:v1:%s:x"\\n"More" : false\\n' "$(<stored)"; }`;
const PROOF = `${MEMBER}; succeeding ip require_memory_for_proof start_scratch_api canary_is_readable crictl containers_of nsenter kill
  touch archive; file $WORK/etcd.log; file $WORK/kube-apiserver.log; ionice() { file $SCRATCH/canary; }`;

// biome-ignore format: a row to a line or two
export const keys = [
  ...table("control-plane", "OWN_CA_KEY=key OWN_CA_CERTIFICATE=certificate", "require_lasting_own_ca",
    ["a CA that is about to expire", "failing openssl", "succeeding openssl", "has expired, or will within 30 days"],
  ),
  ...table("control-plane", 'OWN_CA_KEY=""; succeeding kubeadm_aside recertify', "make_authorities new",
    ["a CA that cannot vouch for another", "printing openssl CA:TRUE,pathlen:0", "printing openssl CA:TRUE", "has a path length limit"],
  ),
  ...table("worker", FOLLOW, "step_follow_keys",
    ["a kubelet that stays down", "failing restart_and_wait", "succeeding restart_and_wait", "kubelet does not start with its new keys"],
  ),
  ...table("worker", "joined w1; succeeding openssl submit_request request_is_signed; REQUEST=csr; use_kubelet_certificate() { cat; }; touch $WORK/kubelet.{crt,key}", "renew_kubelet_certificate",
    ["a certificate from another CA", "failing is_from_newest_ca", "succeeding is_from_newest_ca", "the cluster signs with another CA"],
  ),
  ...table("keys", SECRETS, "encrypt_secrets_again",
    ["to go on while a Secret has the old key", "succeeding patch_secrets", "patch_secrets() { echo new >stored; }", "could not be written again: shop/db."],
  ),
  ...table("keys", `${MEMBER}; token_secrets() { (($#)) || echo ci/robot; }`, "renew_token_secrets",
    ["to call a token new that could not be taken out", "failing kube_once", "succeeding kube_once", "waiting for the API to take the old tokens out"],
  ),
  ...table("keys", `${MEMBER}; AFTER_NEW_CA=all; printing our_add_ons "DaemonSet kube-proxy kube-proxy 1"; succeeding read_nodes kube`, "restart_add_ons",
    ["an add-on that does not come back", "failing daemons_stay_up", "AFTER_NEW_CA=metrics", "kube-proxy did not come back"],
  ),
  ...table("control-plane", BUCKET, "send_to_bucket",
    ["an object that reads back otherwise", "printing store_cat other", 'store_cat() { cat "$1"; }', "did not arrive whole in store"],
    ["a snapshot from a member without a quorum", "etcd_member cp1 down", "etcd_member cp1", "because etcd has no quorum here"],
    ["old objects that stay", "file store/ours/cp1/20300101T000000Z-scheduled.tar.gz.age; failing store_deletefile", "KEPT_IN_BUCKET=0", "older ones could not be deleted"],
  ),
  ...table("control-plane", BUCKET, "check_bucket",
    ["a key that cannot delete", "failing store_deletefile", "KEPT_IN_BUCKET=0", "[Bucket] a file cannot be put in store"],
    ["a store that is down", "failing store_copyto", "IGNORED=(Bucket)", "[Bucket] a file cannot be put in store"],
  ),
  ...table("control-plane", PROOF, "prove_backup archive",
    ["a damaged archive", "failing ionice", "ionice() { file $SCRATCH/canary; }", "archive cannot be restored"],
    ["a proof without the programs", "failing containers_of", "succeeding containers_of", "cannot be proved while etcd does not run here"],
    ["a canary that cannot be read", "failing canary_is_readable", "succeeding canary_is_readable", "archive is not proved"],
  ),
  ...table("control-plane", "file $SCRATCH/snapshot.db", "require_memory_for_proof",
    ["a proof on a machine that is short of memory", "file $ROOT/proc/meminfo 'MemAvailable: 300000 kB'", "file $ROOT/proc/meminfo 'MemAvailable: 900000 kB'", "takes 400 MiB of memory, and the machine has 292"],
  ),
  ...table("cli", MEMBER, "step_list_bindings",
    ["an API that does not answer", "failing kube_once", "printing kube_once {}", "did not list the role bindings"],
  ),
  ...table("cli", MEMBER, "require_object ClusterRole veiw Advice.",
    ["a role that is not there", "succeeding kube", "printing kube clusterrole/veiw", 'has no ClusterRole "veiw"'],
  ),
];
