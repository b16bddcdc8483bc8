# What `prepare` does on a worker alone. control-plane.sh has the same role_ functions.

role_check_services() { :; }
role_mend() { :; }

# A token of the form that bootstrap tokens have. It opens nothing until `admit` registers it.
make_token() { echo "$(random_hex 3).$(random_hex 8)" | write_file "$STATE/token" 600; }

# role_report_facts STATE
role_report_facts() {
  [[ $1 != member ]] || return 0
  make_token
  report token "$(<"$STATE/token")"
}
