# What an adoption does on a worker alone. control-plane.sh has the same functions.

role_check_found() { [[ ! -f $MANIFESTS/kube-apiserver.yaml ]] || die "this is a control-plane node. List it in the ControlPlane."; }
role_report_found() { :; }
role_take_over() { :; }
