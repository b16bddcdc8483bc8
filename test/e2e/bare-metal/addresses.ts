// The two virtual IPs, while their holders die, are drained and cannot hear each other.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { deploy, webServer } from "../harness/cluster";
import { holders, startApiClient, startClient } from "../harness/outside";
import { eventually } from "../harness/process";
import { API_ADDRESS, MEMBERS, WEB_ADDRESS, WORKERS } from "./site";

/** On each worker's port 8080. As a Deployment it is evicted by a drain, and stops at once. */
function frontDoor() {
  const [deployment] = webServer("front", 2);
  const { spec } = deployment.spec.template;
  spec.terminationGracePeriodSeconds = 1;
  spec.containers[0].ports = [{ containerPort: 80, hostPort: 8080 }];
  return deployment;
}

export function addresses(site) {
  const onlyHolder = (address, machines) =>
    eventually(30, async () => {
      const found = await holders(site.lab, address, machines);
      expect(found).toHaveLength(1);
      return found[0];
    });

  test("keeps one kubeconfig working through the death of the member that holds the address", async () => {
    const { lab, stack } = site;
    expect(stack.outputs.kubeconfig).toContain(`server: https://${API_ADDRESS}:6443`);
    const holder = await onlyHolder(API_ADDRESS, MEMBERS);
    const stop = await startApiClient(lab, stack);
    await lab.stop(holder);
    await sleep(10_000);
    // The time is a figure for the manual, and depends on the host's load.
    await stop();
    await stack.pulumi("refresh", "--yes", "--skip-preview");
    const heir = await onlyHolder(
      API_ADDRESS,
      MEMBERS.filter((name) => name !== holder),
    );

    await lab.start(holder);
    await eventually(240, () => site.expectCleanStatus());
    expect(await onlyHolder(API_ADDRESS, MEMBERS)).toBe(heir);
  });

  test("gives the pool's address to a node where the port answers, and hands it on before each drain", async () => {
    const { lab, stack } = site;
    expect(await holders(lab, WEB_ADDRESS, WORKERS)).toEqual([]);
    await deploy(stack, frontDoor());
    const holder = await onlyHolder(WEB_ADDRESS, WORKERS);
    const stop = await startClient(lab, "The pool's address", [`http://${WEB_ADDRESS}:8080`]);
    await stack.kubectl("cordon", holder);
    await eventually(30, async () => expect(await onlyHolder(WEB_ADDRESS, WORKERS)).not.toBe(holder));
    await stack.kubectl("uncordon", holder);

    Object.assign(site.pool, { maintenance: { revision: "1" }, minReadySeconds: 20 });
    await site.write().up();
    const { failed } = await stop();
    // The later tests need the client, which the drains removed, whether or not this one passes.
    delete site.pool.minReadySeconds;
    await site.deployClient();
    // A request that is under way as the address moves is lost.
    expect(failed).toBeLessThanOrEqual(3);
  });

  test("notices a node that does not hear the holder, in `status` and when keepalived starts there", async () => {
    const { lab, stack } = site;
    const holder = await onlyHolder(WEB_ADDRESS, WORKERS);
    const deaf = WORKERS.find((name) => name !== holder);
    await stack.kubectl("rollout", "status", "deployment/front", "--timeout=120s");
    // If only one were deaf, the other might give way to it.
    for (const name of WORKERS) await lab.ssh(name, "iptables -I INPUT -p 112 -j DROP");
    await eventually(30, async () => expect((await stack.cli("status")).output).toContain("w1, w2 each hold it"));

    await lab.ssh(deaf, "systemctl stop pulumi-kubeadm-virtual-ip");
    await lab.ssh(holder, "iptables -D INPUT -p 112 -j DROP");
    await onlyHolder(WEB_ADDRESS, WORKERS);
    site.pool.reconcile = "deaf";
    expect(await site.write().fails()).toContain(`${deaf}: keepalived was stopped again, because another machine has`);
    expect(await onlyHolder(WEB_ADDRESS, WORKERS)).toBe(holder);
    await lab.ssh(deaf, "iptables -D INPUT -p 112 -j DROP");
    await stack.up();
    await site.expectCleanStatus();
  });
}
