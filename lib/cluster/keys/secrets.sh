# Has the API server store Secrets again: with a new encryption key, or with a new token.

# patch_secrets FILE PATCH. The file has NAMESPACE/NAME on each line.
patch_secrets() {
  sed -E 's|(.*)/(.*)|{"apiVersion":"v1","kind":"Secret","metadata":{"namespace":"\1","name":"\2"}}|' "$1" >"$WORK/secrets.json"
  kube_once patch -f "$WORK/secrets.json" --type merge -p "$2" >/dev/null
}

secrets_folder_in_etcd() {
  local prefix
  prefix=$(flag_in "$MANIFESTS/kube-apiserver.yaml" etcd-prefix)
  prefix=${prefix:-/registry}
  echo "/$prefix/secrets" | tr -s /
}

# Prints those that do not begin with SECRET_PREFIX. It reads etcd itself, a hundred at a time.
stale_secrets() {
  local folder from field value key more=true
  folder=$(secrets_folder_in_etcd)
  from=$folder/
  while [[ $more == true ]]; do
    more=false
    # The character after the slash is 0, and a blank comes before all that a name may have.
    ETCD_SECONDS=60 etcd_at "$ETCD_ENDPOINTS" get "$from" "${folder}0" --limit 100 -w fields | cut -c1-600 >"$WORK/page" || return
    while read -r field _ value; do
      case $field in
        '"Key"') key=${value//\"/} from="$key " ;;
        '"Value"') [[ $value == "\"$SECRET_PREFIX"* ]] || echo "${key#"$folder"/}" ;;
        '"More"') more=$value ;;
      esac
    done <"$WORK/page"
  done
}

list_stale_secrets() { stale_secrets >"$WORK/stale"; }

# An empty patch changes nothing for watchers, but the API server writes what an older key had encrypted.
encrypt_secrets_again() {
  local round
  for round in 1 2 3 last; do
    await 60 "etcd to list the Secrets" "See etcd's log with crictl logs." list_stale_secrets
    [[ -s $WORK/stale ]] || return 0
    [[ $round != last ]] || break
    safe_point
    say "encrypting $(grep -c . "$WORK/stale") Secrets with the new key"
    # One may have been deleted meanwhile. The next round shows what is left.
    patch_secrets "$WORK/stale" '{}' || true
  done
  die "these Secrets could not be written again: $(head -n 10 "$WORK/stale" | xargs). An admission webhook may refuse that. The old key still opens them. Remove the cause and run pulumi up again."
}

# token_secrets [CONDITION] prints the Secrets that hold a service account's token. The condition is of a Go template.
token_secrets() {
  kube get secrets -A --field-selector type=kubernetes.io/service-account-token \
    -o "go-template={{range .items}}{{if ${1:-true}}}{{.metadata.namespace}}/{{.metadata.name}}{{\"\\n\"}}{{end}}{{end}}"
}

all_token_secrets_are_filled() {
  local empty
  empty=$(token_secrets "not .data.token") && [[ -z $empty ]]
}

empty_token_secrets() {
  token_secrets >"$WORK/tokens" || return
  [[ ! -s $WORK/tokens ]] || patch_secrets "$WORK/tokens" '{"data":{"token":null}}'
}

renew_token_secrets() {
  say "giving the Secrets of service accounts new tokens"
  await 60 "the API to take the old tokens out of their Secrets" "Delete one that is immutable, and make it again afterwards." empty_token_secrets
  await 120 "the controller manager to sign the new tokens" "See its log with crictl logs." all_token_secrets_are_filled
}
