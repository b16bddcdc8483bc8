# Claims say whose deletion may wipe a machine or drain a pool. Markers and ledgers each hold a list of them:
#   CLAIM          a component that stands for the machine or pool
#   CLAIM/HOLDER   the one resource of that component whose delete counts. Pulumi replaces a resource by making the new
#                  one first, and the new one writes this, so that the old one's delete does nothing.
# In a ledger either may end in @ and the claim of the control plane in the same program.

# claims_without CLAIM LIST prints the entries of all other components.
claims_without() {
  local entry rest=()
  for entry in $2; do [[ ${entry%%[/@]*} == "$1" ]] || rest+=("$entry"); done
  echo "${rest[*]}"
}

# holds_claim LIST
holds_claim() { [[ $(claims_without "$CLAIM" "$1") != "$(claims_without "" "$1")" ]]; }

# has_successor LIST: the claim has passed to another resource than HOLDER.
has_successor() {
  local entry
  for entry in $1; do
    entry=${entry%@*}
    if [[ $entry == "$CLAIM"/* && $entry != "$CLAIM/$HOLDER" ]]; then return 0; fi
  done
  return 1
}

# claims_with_holder LIST [SUFFIX] makes HOLDER the holder of CLAIM, which takes the place of FORMER_CLAIM.
claims_with_holder() {
  local others
  others=$(claims_without "$CLAIM" "$(claims_without "$FORMER_CLAIM" "$1")")
  echo "${others:+$others }$CLAIM${2:-} $CLAIM/$HOLDER${2:-}"
}
