import { table } from "./table";

const MEMBER = "joined cp1; members cp1 cp2 cp3; succeeding show_static_pod_log";
const INIT = `${MEMBER}; mark state blank; OFFLINE=() API_ENDPOINT=api:6443 OWN_CA_KEY=""
  succeeding install_node make_first_keys run_kubeadm start_endpoint api_answers static_pod_is_healthy become_fresh_member`;
const JOIN = `${MEMBER}; mark state blank; API_SERVERS=(192.0.2.11 192.0.2.12); failing was_unlisted
  succeeding install_node run_kubeadm start_endpoint await_api delete_own_node sign_discovery sign_kubelet write_pki
  succeeding join_while_wanted become_member static_pod_is_healthy`;
/** The new manifests are in the folder `new`. Once the old ones are back, all is well again. */
const RESTART = `${MEMBER}; set_pending etcd; succeeding crictl containers_of has_stopped is_ready_to_kubelet
  for pod in etcd kube-{apiserver,controller-manager,scheduler}; do file $MANIFESTS/$pod.yaml old; file new/$pod.yaml new; done
  is_old() { [[ $(<$MANIFESTS/$1.yaml) == old ]]; }; succeeding static_pod_is_healthy`;
const RECOVERY = `${MEMBER}; PROVIDER_ID=""; succeeding install_node start_endpoint lift_own_fence renew_own_node become_member`;

// biome-ignore format: a row to a line or two
export const controlPlane = [
  ...table("control-plane", INIT, "make_cluster",
    ["a new cluster while a machine is offline", "OFFLINE=(cp2)", "OFFLINE=()", "no listed machine holds the cluster, but cp2 is offline and might"],
    ["a machine that began to join", "mark state joining", "mark state initializing", "this machine began to join a cluster that no listed machine holds"],
    ["an endpoint that does not lead here", "failing api_answers", "succeeding api_answers", "the API server runs, but api:6443 does not lead to it"],
    ["a failed init, by its broken pod",
      "failing kubeadm_init; static_pod_is_healthy() { [[ $1 == etcd ]]; }", "succeeding kubeadm_init", "kubeadm init failed, and kube-apiserver is not healthy"],
    ["a failed init with healthy pods", "failing kubeadm_init", "succeeding kubeadm_init", "kubeadm init failed. Remove the cause"],
  ),
  ...table("control-plane", JOIN, "step_join",
    ["a machine that began its own cluster", "mark state initializing", "mark state joining", "this machine began to make a cluster of its own"],
    ["to undo a join with no peer to ask", "mark state joining; API_SERVERS=(192.0.2.11)", "API_SERVERS+=(192.0.2.12)", "no other member is listed"],
    ["a failed join", "failing join_while_wanted", "succeeding join_while_wanted", "the control-plane join failed. The attempt was undone"],
    ["to erase a failed join that etcd still lists",
      "failing join_while_wanted; ETCD_REMOVES=no", "succeeding join_while_wanted", "could not be undone yet, so its etcd data was kept"],
    ["a join that a later run has unlisted", "succeeding was_unlisted", "failing was_unlisted", "this step stopped"],
  ),
  ...table("control-plane", "succeeding keep_initial_cluster keep_newer_etcd", "render_manifests",
    ["settings that kubeadm rejects", "kubeadm_aside() { [[ $5 != etcd ]]; }", "succeeding kubeadm_aside", "kubeadm refuses the new settings. Nothing was restarted."],
  ),
  ...table("control-plane", `${MEMBER}; LISTED=3 KUBELET_VERSION=1.37.3; failing kubelet_upgrade_is_due`, "require_spare_vote",
    ["a restart that would cost the quorum", "etcd_member cp3 down", "members cp4 cp5", "of 3 members, only 1 besides this one (not 192.0.2.13) would run"],
    ["that restart in the middle of an upgrade, with a way on",
      "etcd_member cp3 down; succeeding kubelet_upgrade_is_due; printing cluster_version 1.37.3", "LISTED=2", "take it out of nodes, let the upgrade finish"],
    ["that restart unless fewer than three are listed", "no_etcd_member cp3", "LISTED=2", "etcd would lose its quorum"],
  ),
  ...table("control-plane", "KUBELET_VERSION=1.37.0; printing cluster_version 1.36.8; succeeding take_backup; succeeding try_flags_of", "begin_upgrade",
    ["an upgrade with a flag that is gone",
      'succeeding run_kubeadm; try_flags_of() { [[ $1 != kube-scheduler ]] || ! echo "Error: unknown flag: --old=value"; }', "succeeding try_flags_of",
      "the kube-scheduler of Kubernetes 1.37.0 would not start: unknown flag: --old. Remove"],
    ["an upgrade that fails kubeadm's checks", "failing run_kubeadm", "printing cluster_version 1.37.0", "kubeadm's checks for the upgrade failed"],
  ),
  ...table("control-plane", `${RESTART}; cp -r "$MANIFESTS" "$STATE/manifests"; succeeding replace_kubelet`, "replace_kubelet_between_static_pods",
    ["a pod that does not start under a new kubelet", "failing static_pod_is_healthy", "succeeding static_pod_is_healthy", "etcd does not start under the new kubelet"],
  ),
  ...table("control-plane", RESTART, "restart_static_pods new",
    ["pods that the kubelet does not stop", "failing has_stopped", "succeeding has_stopped", "the kubelet did not stop etcd kube-apiserver within 120 s"],
    ["a pod that does not start",
      'static_pod_is_healthy() { [[ $1 == etcd ]] || is_old "$1"; }', "succeeding static_pod_is_healthy",
      "kube-apiserver does not start with its new settings. The change was rolled back on this node"],
    ["an etcd that comes up empty",
      'NEW=1; static_pod_is_healthy() { if is_old etcd; then ETCD_REVISION=500; else ETCD_REVISION=$NEW; fi; }', "NEW=500",
      "etcd comes up without the cluster's data with its new settings. The change was rolled back on this node"],
    ["a pod that the kubelet does not find Ready",
      "failing is_ready_to_kubelet", "succeeding is_ready_to_kubelet", "etcd never becomes Ready to the kubelet's probes with its new settings"],
    ["to call a rollback done while its pod is down", "failing static_pod_is_healthy", "succeeding static_pod_is_healthy", "rolled back, but etcd is still down"],
  ),
  ...table("control-plane", `${MEMBER}; succeeding renew_expired_certificates any_certificate renew_certificates_if_due restart_in_place`, "renew_on_schedule",
    ["a renewal without the lock in etcd", "failing etcd_at", "printing etcd_at held", "another node has been renewing its certificates"],
  ),
  ...table("cli", `${MEMBER}; pack_backup() { file "$1/archive"; }`, "step_backup",
    ["a machine that has not joined", "mark state joining", "mark state member", "the machine is not a member of this cluster"],
    ["a member of another cluster", "CLUSTER_ID=other", 'file "$PKI/ca.crt" other', "the machine is not a member of this cluster"],
    ["a backup that is not whole", "failing pack_backup", 'pack_backup() { file "$1/archive"; }', "the etcd backup failed. The older ones are as they were"],
  ),
  ...table("cli", `${RECOVERY}; file $RESTORE.tar.gz; succeeding tar; printing etcdutl '"Revision" : 5'`, "step_unpack",
    ["a damaged archive", "failing tar", "succeeding tar", "the snapshot cannot be restored"],
    ["a damaged snapshot", "failing etcdutl", `printing etcdutl '"Revision" : 5'`, "the snapshot cannot be restored"],
  ),
  ...table("cli", MEMBER, "report_deprecated_apis",
    ["an API server that does not answer", "failing kube_once", "succeeding kube_once", "the API server here does not answer"],
  ),
  ...table("cli", `${MEMBER}; printing kube_once {}`, "step_check_ingress",
    ["a member of another cluster", "CLUSTER_ID=other", 'file "$PKI/ca.crt" other', "the machine is not a member of this cluster"],
    ["an API server that does not answer", "failing kube_once", "printing kube_once {}", "did not list the Ingresses"],
    ["more than SSH would bring back", "kube_once() { openssl rand 3100000; }", "kube_once() { openssl rand 2900000; }", "too many to send"],
  ),
  ...table("cli", `${RECOVERY}; mkdir -p $RESTORE/etcd/member; file $RESTORE/cluster ours`, "step_restore",
    ["a control plane that does not start", "failing run_kubeadm kill", "succeeding run_kubeadm", "kubeadm could not start the restored control plane"],
  ),
];
