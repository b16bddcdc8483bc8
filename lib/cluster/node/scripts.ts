// The scripts that `prepare` runs and leaves on a node, by role.
const inFolder = (folder: string, names: string[]): string[] => names.map((name) => `${folder}/${name}`);

const SHARED = [
  ...["groups", "trust", "drain", "reset", "uninstall", "cluster/ledger"],
  ...inFolder("node", ["session", "checks", "site-checks", "host", "downloads", "images", "services", "proxy"]),
  ...inFolder("node", ["folders", "pod-range", "prepare", "converge", "adoption"]),
];

export const NODE_SCRIPTS = {
  worker: [...SHARED, "cluster/nodes", "cluster/availability", "node/room", "node/join-worker"],
  "control-plane": [
    ...SHARED,
    ...inFolder("control-plane", ["etcd", "own-etcd", "static-pods", "certificates", "serving-certificates", "backup"]),
    ...inFolder("control-plane", ["defragment", "stored-data", "first-aid", "init", "join", "converge"]),
  ],
};
