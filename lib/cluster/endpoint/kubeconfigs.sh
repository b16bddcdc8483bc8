# The endpoint in kubeconfigs, on a machine or in the cluster.

# endpoint_host HOST:PORT prints the host without brackets.
endpoint_host() { tr -d '[]' <<<"${1%:*}"; }

# Every API server's certificate has the name "kubernetes", so this holds before it has the endpoint's.
leads_to_our_api() {
  curl -sS -m "$(scaled 5)" --cacert "$PKI/ca.crt" --connect-to "kubernetes:443:$1" -o /dev/null https://kubernetes/livez
}

# with_server ENDPOINT takes a kubeconfig on stdin.
with_server() { sed -E "s|^( *server:) .*|\\1 https://$1|"; }

# point_config_map NAMESPACE NAME KEY ENDPOINT, if the cluster has that ConfigMap.
point_config_map() {
  kube get configmap "$2" -n "$1" --ignore-not-found -o "jsonpath={.data.${3//./\\.}}" | with_server "$4" >"$WORK/pointed"
  [[ ! -s $WORK/pointed ]] || set_config_map "$1" "$2" "--from-file=$3=$WORK/pointed"
}
