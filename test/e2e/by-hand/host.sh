#!/usr/bin/env bash
# Makes a lab machine ready for kubeadm as the install guides of kubeadm and containerd say, with no package manager.
# Takes VERSION, the lab's CA in LAB_CA, and the address of each release in a variable of its name.
set -euo pipefail

echo "$LAB_CA" >/usr/local/share/ca-certificates/lab.crt
update-ca-certificates >/dev/null
echo 'net.ipv4.ip_forward = 1' >/etc/sysctl.d/k8s.conf
sysctl -qw net.ipv4.ip_forward=1

mkdir -p /opt/cni/bin /etc/containerd /usr/local/lib/systemd/system/kubelet.service.d
cd /usr/local/bin
downloads=()
curl -fsSL "$CONTAINERD" | tar -xzC /usr/local &
downloads+=($!)
curl -fsSL "$CNIPLUGINS" | tar -xzC /opt/cni/bin &
downloads+=($!)
curl -fsSL "$CRICTL" | tar -xz &
downloads+=($!)
curl -fsSLZ -o runc "$RUNC" -o kubeadm "$KUBEADM" -o kubelet "$KUBELET" -o kubectl "$KUBECTL"
for download in "${downloads[@]}"; do wait "$download"; done
chmod +x runc kubeadm kubelet kubectl

cat >/etc/containerd/config.toml <<TOML
version = 3
[plugins."io.containerd.cri.v1.images".pinned_images]
sandbox = "$(kubeadm config images list --kubernetes-version "$VERSION" | grep pause)"
[plugins."io.containerd.cri.v1.runtime"]
restrict_oom_score_adj = true
[plugins."io.containerd.cri.v1.runtime".containerd.runtimes.runc.options]
SystemdCgroup = true
TOML

cd /usr/local/lib/systemd/system
printf '%s\n' '[Service]' Type=notify ExecStart=/usr/local/bin/containerd Restart=always KillMode=process Delegate=yes \
  '[Install]' WantedBy=multi-user.target >containerd.service
printf '%s\n' '[Service]' ExecStart=/usr/local/bin/kubelet Restart=always RestartSec=10 '[Install]' WantedBy=multi-user.target >kubelet.service
cat >kubelet.service.d/10-kubeadm.conf <<'UNIT'
[Service]
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
EnvironmentFile=-/etc/default/kubelet
ExecStart=
ExecStart=/usr/local/bin/kubelet --kubeconfig=/etc/kubernetes/kubelet.conf --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf --config=/var/lib/kubelet/config.yaml $KUBELET_KUBEADM_ARGS $KUBELET_EXTRA_ARGS
UNIT
systemctl daemon-reload
systemctl enable -q --now containerd kubelet
