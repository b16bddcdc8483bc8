"""The scenario's program in Python. settings.json has what the tests change, and what the lab's machines need."""
import json
import pathlib

import pulumi
import pulumi_kubeadm as kubeadm

settings = json.loads(pathlib.Path("settings.json").read_text())
lab = settings["site"]

registry = kubeadm.PrivateRegistry(
    "team",
    host="registry.example.com",
    basic=kubeadm.BasicAuthArgs(username="robot", password=pulumi.Config().require_secret("password")),
)
site = dict(
    ssh=kubeadm.SshArgs(user=lab["ssh"]["user"], private_key=pulumi.Config().require_secret("sshKey")),
    registries=[registry.registry],
    trusted_cas=lab["trustedCAs"],
    kubelet=kubeadm.KubeletArgs(config=lab["kubelet"]["config"]),
    ignore_preflight_errors=lab["ignorePreflightErrors"],
    containerd_config=lab["containerdConfig"],
)

control_plane = kubeadm.ControlPlane(
    "main",
    version=settings["version"],
    kube_proxy_config=settings["kubeProxyConfig"],
    nodes={"cp1": {"host": settings["member"]}},
    **site,
)
pulumi.export("kubeconfig", control_plane.kubeconfig)
pulumi.export("clusterId", control_plane.cluster.id)

if "worker" in settings:
    pool = kubeadm.WorkerPool(
        "general",
        cluster=control_plane.cluster,
        max_unavailable=settings.get("maxUnavailable"),
        nodes={"w1": kubeadm.NodeArgs(host=settings["worker"], labels=settings["labels"])},
        **site,
    )
    ingress = kubeadm.NginxIngress(
        "ingress",
        cluster=control_plane.cluster,
        opts=pulumi.ResourceOptions(depends_on=[pool]),
    )
    pulumi.export("workerIP", pool.nodes["w1"].node_ip)
    pulumi.export("className", ingress.class_name)
