# What a move of the endpoint takes on a worker alone. control-plane.sh has the same role_ functions.

role_uses_former_endpoint() { uses_former_endpoint kubelet; }

# `converge` ends by waiting for the node.
role_follow_endpoint() { set_pending return; }
