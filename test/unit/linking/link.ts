// Follows a program from its entry through its scripts, as a linker would.

const BUILTINS = `: . [ break cd command compgen continue declare echo eval exec exit export false hash kill local mapfile printf read
  return set shift shopt source test trap true type umask unset wait`;

/** Every program that the scripts run on a machine. A word that is neither here nor a function is a mistake. */
const MACHINE_PROGRAMS = `/usr/local/bin/kubelet age apt-get base64 basename bash cat chmod chown cloud-init cmp cp crictl ctr curl cut
  date df dnf etcdctl etcdutl find findmnt firewall-cmd flock getent grep gzip head id install ionice ip journalctl kubeadm
  kubectl ln mkdir mkfifo mktemp modprobe mv nft nproc nsenter od openssl rclone readlink rm rmdir sed sha256sum sleep sort ss stat sudo
  sync systemctl systemd-analyze systemd-run tac tail tar timeout touch tr ufw umount uname unshare
  update-ca-certificates update-ca-trust useradd userdel xargs`;

/** Arguments of those programs that look like a function's name. */
const LOOKALIKES = "br_netfilter s_client";

const COMMANDS = new Set(`${BUILTINS} ${MACHINE_PROGRAMS} ${LOOKALIKES}`.split(/\s+/));

/** Bash's own, and the SSH command's SCRIPT. */
const AMBIENT = `BASHPID BASH_EXECUTION_STRING BASH_REMATCH EPOCHSECONDS EUID PATH PPID RANDOM SECONDS SCRIPT`.split(
  " ",
);

const unique = (list) => [...new Set(list)].sort();

/** `scripts` are results of `usesOfSource`. `given` are the names of the variables that the program is given. */
export function link({ entries, scripts, given }) {
  const all = scripts.flatMap(({ functions }) => functions);
  const byName = new Map(all.map((definition) => [definition.name, definition]));
  const reached = new Set([
    { calls: entries, reads: [], sets: [], reports: [] },
    ...scripts.map(({ topLevel }) => topLevel),
  ]);
  for (const { calls } of reached) for (const name of calls) if (byName.has(name)) reached.add(byName.get(name));
  const uses = (kind) => [...reached].flatMap((part) => part[kind]);

  const available = new Set([...given, ...uses("sets"), ...AMBIENT]);
  const askedFor = uses("reads").flatMap(({ name, asksIfSet }) => (asksIfSet ? name : []));
  const missing = uses("reads").filter(({ name }) => !available.has(name));
  const isOptional = ({ name, hasDefault }) => hasDefault || askedFor.includes(name);
  return {
    functions: unique([...reached].flatMap(({ name }) => name ?? [])),
    definedTwice: unique(
      all.filter((definition) => byName.get(definition.name) !== definition).map(({ name }) => name),
    ),
    unknownFunctions: unique(uses("calls").filter((name) => !byName.has(name) && !COMMANDS.has(name))),
    readAndNotGiven: unique(missing.filter((read) => !isOptional(read)).map(({ name }) => name)),
    /** Read as `${A:-}`, or after `-v A`, and not given. */
    optional: unique(missing.filter(isOptional).map(({ name }) => name)),
    available: [...available],
    read: unique(uses("reads").map(({ name }) => name)),
    reports: uses("reports"),
  };
}
