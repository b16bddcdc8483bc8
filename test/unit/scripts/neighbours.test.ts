// What the scripts leave to other people's pods, files and disks.
import { describe, expect, it } from "vitest";
import { attemptOn, runOn } from "./machine";

describe("a drain", () => {
  // Each eviction brings a pod of the same name back to the node, as a StatefulSet that tolerates the cordon does.
  const TOLERANT = `members w1; echo 1 >uid; movable_pods() { echo "shop/db-0@$(<uid) "; }
    evict() { did evict "$1"; echo $(($(<uid) + 1)) >uid; }`;

  it("ends once the pods that it found have gone, whatever takes their place", () => {
    expect(runOn("worker", TOLERANT, "drain w1").calls).toEqual(["cordon w1", "evict shop/db-0"]);
  });

  it("looks anew each time", () => {
    expect(
      runOn("worker", TOLERANT, "drain w1; drain w1").calls.filter((call) => call.startsWith("evict")),
    ).toHaveLength(2);
  });
});

describe("clearing Kubernetes away", () => {
  const left = (folder, ...code) =>
    runOn("wipe", "succeeding findmnt", ...code, `cd ${folder}; find . -mindepth 1 | sort | xargs`).stdout;
  const SETTINGS = "file $MANIFESTS/etcd.yaml; file $MANIFESTS/mine.yaml; rmdir $CONFIG";

  it("keeps the user's static pods for the next attempt, but not through a wipe", () => {
    expect(left("$ROOT/etc", SETTINGS, "joined w1 state joining; empty_kubernetes_settings")).toBe(
      "./kubernetes ./kubernetes/manifests ./kubernetes/manifests/mine.yaml",
    );
    expect(left("$ROOT/etc", SETTINGS, "joined w1 state wiping; empty_kubernetes_settings")).toBe("");
  });

  it("leaves a disk its lost+found", () => {
    expect(left("disk", "mkdir -p disk/{lost+found,member}; empty_folder $PWD/disk")).toBe("./lost+found");
  });

  it.each(["my disk", "d[1]"])("deletes nothing below a mount in %j", (name) => {
    const given = `F="$PWD/${name}"; file "$F/volume/data"; findmnt() { printf '%s\\n' "\${F// /\\\\x20}/volume"; }; failing umount`;
    expect(attemptOn("wipe", given, 'empty_folder "$F"').failure).toEqual([
      expect.stringContaining("cannot be unmounted"),
    ]);
  });

  it("forgets a folder for the kubelet that was undone before the join", () => {
    const given =
      "read_marker; CONTAINERD_ROOT=$PWD KUBELET_PKI=$ROOT/var/lib/kubelet/pki KUBELET_ROOT=/data; note_chosen_folders";
    const noted = (...code) => runOn("worker", given, ...code, "echo $STATE/folders/kubelet*").stdout;
    expect(noted()).toMatch(/kubelet$/);
    expect(noted("KUBELET_ROOT=$ROOT/var/lib/kubelet; note_chosen_folders")).toBe("");
  });

  it("takes only Kubernetes' own data from a folder that the user chose", () => {
    const given = `for path in pods/a cpu_manager_state kubelet-client-current.pem io.containerd.content/a mine; do file $PWD/disk/$path; done
      for name in kubelet kubelet-pki containerd; do file $STATE/folders/$name $PWD/disk; done`;
    expect(left("disk", given, "empty_chosen_kubelet_folders; empty_chosen_containerd_folder")).toBe("./mine");
  });
});

describe("kubeadm's flags for the kubelet, before an upgrade", () => {
  it.each([
    ["--pod-infra-container-image=r/pause:3.10 --a=b", " --a=b"],
    ["--a=b --pod-infra-container-image=r/pause:3.10", "--a=b"],
    ["--pod-infra-container-image=r/pause:3.10", "--hostname-override=w1"],
    ["", "--hostname-override=w1"],
    ["--a=b", "--a=b"],
  ])("go from %j to %j", (before, after) => {
    const given = `F=$ROOT/var/lib/kubelet/kubeadm-flags.env; file $F 'KUBELET_KUBEADM_ARGS="${before}"'; run_kubeadm() { cat $F; }`;
    expect(runOn("worker", given, "run_upgrade node").stdout).toBe(`KUBELET_KUBEADM_ARGS="${after}"`);
  });
});

it("does not pull the proxy's image again once it is unpacked", () => {
  const given = "IMAGES=(pause haproxy) PROXY_IMAGE=haproxy PROXY_ROOT=$PWD/unpacked; failing crictl";
  expect(runOn("worker", given, "missing_images").stdout).toBe("pause\nhaproxy");
  expect(runOn("worker", given, "mkdir unpacked; missing_images").stdout).toBe("pause");
});

describe("a node's pod range", () => {
  const NODE = `NOTE=vxlan BRIDGE=10.244.1.129/25; lease() { file $FLANNEL_LEASE FLANNEL_SUBNET=$1; }; lease $BRIDGE
    printing our_flannel_containers flannel; kube_once() { echo "10.244.1.128/25 $NOTE"; }
    ip() { if [[ $1 == link ]]; then did "$@"; else echo "4: cni0 inet $BRIDGE brd"; fi; }
    crictl() { case $1 in
      pods) echo POD NODE ;; inspectp) echo "\${*: -1}" ;; stopp) did "$@" ;;
      stop) did stop flannel; NOTE=vxlan; lease 10.244.1.129/25 ;; esac; }`;

  it.each([
    ["costs nothing where it is in order", "", []],
    ["is left alone where the API does not answer", "BRIDGE=10.244.9.1/25; failing kube_once", []],
    ["is left to another pod network", "BRIDGE=10.244.9.1/25; succeeding our_flannel_containers", []],
    ["needs only flannel where the Node came back with the same", "NOTE=", ["stop flannel"]],
    [
      "is taken up by flannel, the pods and the bridge",
      "BRIDGE=10.244.9.1/25; lease $BRIDGE",
      ["stop flannel", "stopp POD", "link delete cni0"],
    ],
  ])("%s", (_, given, calls) => {
    expect(runOn("worker", NODE, given, "mend_pod_network").calls).toEqual(calls);
  });
});
