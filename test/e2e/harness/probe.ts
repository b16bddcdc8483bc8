// A client inside the cluster that asks again and again, whatever happens to the nodes.
import { deploy, onNode, pod } from "./cluster";

const ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";

/** Reads the ConfigMap `data` through the `kubernetes` Service, and so from etcd. */
export const ASK_API = `curl -fsS -m 2 --cacert ${ACCOUNT}/ca.crt -H "Authorization: Bearer $(cat ${ACCOUNT}/token)" https://$KUBERNETES_SERVICE_HOST/api/v1/namespaces/default/configmaps/data | grep -q precious`;
export const ASK_WEB = "curl -fsS -m 2 http://$WEB_SERVICE_HOST | grep -q ^web-";
export const DATA = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "data" }, data: { word: "precious" } };

/** Runs each question every `seconds` on a node, without waiting for answers. As a daemon it outlasts drains. */
export async function startProbe(stack, node, seconds, questions) {
  const asks = Object.entries(questions).map(
    ([name, question]) => `(${question}; status=$?; read now rest </proc/uptime; echo "${name} $now $status") &`,
  );
  const { metadata, spec } = pod("probe", onNode(node), `while sleep ${seconds}; do ${asks.join(" ")} done`);
  const group = "rbac.authorization.k8s.io";
  await stack.apply({
    apiVersion: `${group}/v1`,
    kind: "RoleBinding",
    metadata,
    roleRef: { apiGroup: group, kind: "ClusterRole", name: "view" },
    subjects: [{ kind: "ServiceAccount", name: "default", namespace: "default" }],
  });
  await deploy(stack, {
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    metadata,
    spec: { selector: { matchLabels: metadata.labels }, template: { metadata, spec } },
  });

  return async (question) => {
    const lines = (await stack.kubectl("logs", "--timestamps", "daemonset/probe")).split("\n");
    const errors = lines.filter((line) => line.includes(" curl: ")).slice(-30);
    if (errors.length > 0) console.log(["The probe's last errors, for all of its questions:", ...errors].join("\n"));
    const answers = lines
      .map((line) => line.split(" ").slice(1))
      .filter(([name]) => name === question)
      .map((words) => words.slice(1));
    return summarize(`The probe's ${question} requests`, answers);
  };
}

/** Takes [time, status] of each request. From the first answer on: how many were asked and failed, and the longest time with none. */
export function summarize(title, answers) {
  const rows = answers.map(([time, status]) => ({ time: Number(time), ok: status === "0" }));
  const counted = rows.slice(rows.findIndex(({ ok }) => ok));
  const times = counted.filter(({ ok }, index) => ok || index === counted.length - 1).map(({ time }) => time);
  const result = {
    asked: counted.length,
    failed: counted.filter(({ ok }) => !ok).length,
    gapSeconds: Number(Math.max(...times.slice(1).map((time, index) => time - times[index])).toFixed(2)),
  };
  console.log(`${title}: ${JSON.stringify(result)}`);
  return result;
}
