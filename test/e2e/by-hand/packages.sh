#!/usr/bin/env bash
# Makes a lab machine ready for kubeadm with packages: Debian's own containerd, and Kubernetes in packages that put their
# files where those of pkgs.k8s.io do. Takes the same variables as host.sh.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive

apt-get -qq update
apt-get -qqy --no-install-recommends install curl ca-certificates iptables iproute2 containerd
echo "$LAB_CA" >/usr/local/share/ca-certificates/lab.crt
update-ca-certificates >/dev/null
echo 'net.ipv4.ip_forward = 1' >/etc/sysctl.d/k8s.conf
sysctl -qw net.ipv4.ip_forward=1

mkdir /root/packages
cd /root/packages
mkdir -p {kubelet,kubeadm,kubectl,cri-tools}/usr/bin kubernetes-cni/{opt/cni/bin,etc/cni/net.d} \
  kubelet/{etc/{default,kubernetes/manifests},var/lib/kubelet,usr/lib/systemd/system} kubeadm/usr/lib/systemd/system/kubelet.service.d
curl -fsSL -o kubeadm/usr/bin/kubeadm "$KUBEADM" -o kubelet/usr/bin/kubelet "$KUBELET" -o kubectl/usr/bin/kubectl "$KUBECTL"
curl -fsSL "$CRICTL" | tar -xzC cri-tools/usr/bin
curl -fsSL "$CNIPLUGINS" | tar -xzC kubernetes-cni/opt/cni/bin
chmod +x ./*/usr/bin/*
touch kubelet/{etc/kubernetes/manifests,var/lib/kubelet}/.kubelet-keep kubernetes-cni/etc/cni/net.d/.kubernetes-cni-keep
echo KUBELET_EXTRA_ARGS= >kubelet/etc/default/kubelet
printf '%s\n' '[Service]' ExecStart=/usr/bin/kubelet Restart=always RestartSec=10 '[Install]' WantedBy=multi-user.target \
  >kubelet/usr/lib/systemd/system/kubelet.service
cat >kubeadm/usr/lib/systemd/system/kubelet.service.d/10-kubeadm.conf <<'UNIT'
[Service]
Environment="FILES=--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf --kubeconfig=/etc/kubernetes/kubelet.conf --config=/var/lib/kubelet/config.yaml"
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
EnvironmentFile=-/etc/default/kubelet
ExecStart=
ExecStart=/usr/bin/kubelet $FILES $KUBELET_KUBEADM_ARGS $KUBELET_EXTRA_ARGS
UNIT
for name in *; do
  mkdir "$name/DEBIAN"
  printf '%s\n' "Package: $name" "Version: $VERSION-1.1" "Architecture: $(dpkg --print-architecture)" \
    'Maintainer: The lab <lab@example.com>' "Description: $name" >"$name/DEBIAN/control"
  dpkg-deb -Znone --build "$name" >/dev/null
  rm -r "$name"
done
dpkg -i ./*.deb

# Most guides save containerd's defaults and edit them. The last edit is the lab's own.
containerd config default | sed -E -e 's/(SystemdCgroup =) false/\1 true/' \
  -e "s|(sandbox_image =) .*|\\1 \"$(kubeadm config images list --kubernetes-version "$VERSION" | grep pause)\"|" \
  -e 's|(bin_dir =) .*|\1 "/opt/cni/bin"|' -e 's/(restrict_oom_score_adj =) false/\1 true/' >/etc/containerd/config.toml
systemctl daemon-reload
systemctl restart containerd
systemctl enable -q --now kubelet
