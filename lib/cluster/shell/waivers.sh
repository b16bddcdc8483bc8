# Checks that have a name, by which ignorePreflightErrors can waive them.

is_waived() { has "${1,,}" "${IGNORED[*],,}" || has all "${IGNORED[*],,}"; }

# failed CHECK MESSAGE [NODE]
failed() {
  is_waived "$1" || problem "[$1] $2 To go on regardless, add \"$1\" to ignorePreflightErrors." "${3:-}"
}
