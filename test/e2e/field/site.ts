// A lab with a stack, and a program that tests edit bit by bit.
import { expect } from "vitest";
import { pod } from "../harness/cluster";
import { startLab } from "../harness/lab";
import { eventually } from "../harness/process";
import { createStack } from "../harness/stack";

export const staticPod = (name) => JSON.stringify(pod(name, { hostNetwork: true }));

/** Its first member has a fresh disk of its own for etcd, and a static pod of the user's. */
export class Site {
  lab;
  stack;
  controlPlane;
  pool;

  async start(machines) {
    this.lab = await startLab("field", machines);
    this.stack = await createStack(this.lab);
    this.controlPlane = {
      nodes: this.lab.nodes(...machines.filter((name) => name.startsWith("cp"))),
      files: { "/etc/kubernetes/manifests/mine.yaml": { content: staticPod("mine") } },
      timeoutFactor: 2,
    };
    if (machines.includes("w1")) this.pool = { nodes: this.lab.nodes("w1") };
    for (const member of Object.keys(this.controlPlane.nodes))
      await this.lab.ssh(
        member,
        "mount --mkdir -t tmpfs -o size=2g,mode=700 disk /var/lib/etcd; mkdir /var/lib/etcd/lost+found",
      );
  }

  /** Writes the program with these arguments laid over it, for one run. */
  trying({ controlPlane = {}, pool = {} }) {
    return this.stack.write({
      controlPlane: { ...this.controlPlane, ...controlPlane },
      pools: this.pool ? { general: { ...this.pool, ...pool } } : {},
    });
  }

  /** The same, for good. */
  edit({ controlPlane = {}, pool = {} } = {}) {
    Object.assign(this.controlPlane, controlPlane);
    if (this.pool) Object.assign(this.pool, pool);
    return this.trying({});
  }

  /** Puts a script in front of one of a machine's programs, and returns how to take it away. */
  async shadow(machine, program, script) {
    const path = `/usr/local/sbin/${program}`;
    await this.lab.ssh(machine, `cat >${path}; chmod +x ${path}`, { input: `#!/bin/sh\n${script}\n` });
    return () => this.lab.ssh(machine, `rm ${path}`);
  }

  expectClean(...flags) {
    return eventually(60, async () => {
      const { stdout, output } = await this.stack.cli("status", ...flags);
      expect(stdout, output).toMatch(/\n\nNo problems\.\n$/);
    });
  }
}
