import { expect, it } from "vitest";
import { runOn } from "./machine";

const MANIFEST = `spec:
  containers:
  - command:
    - sidecar
    - --of-the-sidecar=1
    image: example.com/sidecar:1
  - command:
    - etcd
    - --name=cp1
    - '--quoted=a: b'
    - --feature-gates=A=true, B=true
    env:
    - name: TZ
    image: registry.k8s.io/etcd:3.7.0-0`;

const GIVEN = `STATIC_PODS=(etcd); printing random_hex 00; file "$WORK/manifests/etcd.yaml" "${MANIFEST}"`;

it("tries the pod's own image and flags, and not those of a sidecar", () => {
  expect(runOn("control-plane", GIVEN, "recorded ctr", "require_known_flags").calls).toEqual([
    "ctr -n k8s.io run --rm registry.k8s.io/etcd:3.7.0-0 pulumi-kubeadm-00 etcd --version --name=cp1 --feature-gates=A=true, B=true",
  ]);
});

it("goes on when the trial fails for another cause, and leaves no container", () => {
  const ctr = 'ctr() { [[ $3 != run ]] && did ctr "$@"; }';
  expect(runOn("control-plane", GIVEN, ctr, "require_known_flags").calls).toEqual([
    "ctr -n k8s.io tasks delete --force pulumi-kubeadm-00",
    "ctr -n k8s.io containers delete pulumi-kubeadm-00",
  ]);
});
