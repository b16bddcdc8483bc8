// A program in Go, with every component. Its config names the machines.
package main

import (
	"example.com/pulumi-kubeadm/sdk/go/kubeadm"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

func program(ctx *pulumi.Context) error {
	settings := config.New(ctx, "")
	ssh := kubeadm.SshArgs{
		User:       pulumi.String("ops"),
		Port:       pulumi.Int(settings.RequireInt("sshPort")),
		PrivateKey: settings.RequireSecret("sshKey"),
	}
	registry, err := kubeadm.NewPrivateRegistry(ctx, "team", &kubeadm.PrivateRegistryArgs{
		Host: pulumi.String("registry.example.com"),
	})
	if err != nil {
		return err
	}
	controlPlane, err := kubeadm.NewControlPlane(ctx, "main", &kubeadm.ControlPlaneArgs{
		Version: pulumi.String(settings.Require("version")),
		Ssh:     ssh,
		Nodes:   map[string]kubeadm.NodeInput{"cp1": kubeadm.NodeArgs{Host: pulumi.String(settings.Require("member"))}},
	})
	if err != nil {
		return err
	}
	pool, err := kubeadm.NewWorkerPool(ctx, "general", &kubeadm.WorkerPoolArgs{
		Cluster:        controlPlane.Cluster,
		Ssh:            ssh,
		Registries:     kubeadm.RegistryArray{registry.Registry},
		MaxUnavailable: pulumi.IntRef(2),
		Nodes:          map[string]kubeadm.NodeInput{"w1": kubeadm.NodeArgs{Host: pulumi.String(settings.Require("worker"))}},
	})
	if err != nil {
		return err
	}
	ctx.Export("kubeconfig", controlPlane.Kubeconfig)
	ctx.Export("readyNodes", pool.ReadyNodes)
	if !settings.GetBool("ingress") {
		return nil
	}
	args := &kubeadm.NginxIngressArgs{Cluster: controlPlane.Cluster}
	_, err = kubeadm.NewNginxIngress(ctx, "ingress", args, pulumi.DependsOn([]pulumi.Resource{pool}))
	return err
}

func main() {
	pulumi.Run(program)
}
