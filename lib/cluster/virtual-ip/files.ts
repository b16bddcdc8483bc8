// keepalived's settings and unit for a component's `virtualIP`. `prepare` adds the interface and the helper.
import { toUnit } from "../../text/serialize";
import type { ManagedFile } from "../node/files";
import { CONFIG, file, UNITS } from "../node/files";
import type { NodePlan } from "../plan/plan";

/** The scripts have these too. SELinux lets keepalived run only what is in the helper's folder. */
export const VIRTUAL_IP_UNIT = "pulumi-kubeadm-virtual-ip";
export const VIRTUAL_IP_HELPER = "/usr/libexec/keepalived/pulumi-kubeadm";

/**
 * Multicast needs no list of peers, so a node can come or go without the others being told. The groups are unassigned
 * ones that switches pass on without IGMP, so a site's routers never hear us. No two addresses of a /18 share a channel.
 */
export function channelOf(address: string): { group: string; routerId: number } {
  const number = address.split(".").reduce((sum, byte) => sum * 256 + Number(byte), 0);
  return { group: `224.0.0.${151 + (Math.floor(number / 255) % 100)}`, routerId: 1 + (number % 255) };
}

// All nodes have one priority, so the address stays where it is until its holder fails or is cordoned.
// Two may then take it at once. The one that yields sends a last advert, at which the other corrects the neighbours' ARP caches.
// An API server fails /readyz for 5 s before it stops, which is time for three checks.
function configuration(address: string): string {
  const { group, routerId } = channelOf(address);
  return `global_defs {
  vrrp_version 3
  vrrp_mcast_group4 ${group}
  vrrp_priority -20
  vrrp_garp_master_refresh 30
  vrrp_higher_prio_send_advert true
  script_user root
  enable_script_security
  max_auto_priority -1
}
vrrp_script serves {
  script "${VIRTUAL_IP_HELPER} serves_virtual_ip"
  interval 1
  timeout 5
  fall 3
  rise 1
}
vrrp_script in_service {
  script "${VIRTUAL_IP_HELPER} is_in_service"
  interval 2
  timeout 5
  weight -20
}
vrrp_instance virtual_ip {
  include ${CONFIG}/virtual-ip/interface.conf
  state BACKUP
  virtual_router_id ${routerId}
  priority 220
  advert_int 1
  virtual_ipaddress {
    ${address}/32
  }
  track_script {
    serves
    in_service
  }
}
`;
}

const pids = `/run/${VIRTUAL_IP_UNIT}`;

const UNIT = toUnit({
  Unit: {
    Description: "keepalived, for the virtual IP",
    Wants: "network-online.target",
    After: "network-online.target",
    StartLimitIntervalSec: "0",
  },
  Service: {
    ExecStart: `/usr/sbin/keepalived --vrrp --dont-fork --use-file ${CONFIG}/virtual-ip/keepalived.conf --pid ${pids}/parent.pid --vrrp_pid ${pids}/vrrp.pid`,
    // A keepalived that is killed leaves the address behind.
    ExecStopPost: `${VIRTUAL_IP_HELPER} drop_virtual_ip`,
    RuntimeDirectory: VIRTUAL_IP_UNIT,
    KillMode: "mixed",
    Restart: "always",
    RestartSec: "2",
    OOMScoreAdjust: "-999",
  },
  Install: { WantedBy: "multi-user.target" },
});

export function virtualIPFiles({ args }: NodePlan): ManagedFile[] {
  if (!args.virtualIP) return [];
  return [
    file("virtual-ip", `${CONFIG}/virtual-ip/keepalived.conf`, configuration(args.virtualIP.address)),
    file("virtual-ip", `${UNITS}/${VIRTUAL_IP_UNIT}.service`, UNIT),
  ];
}
