lb_part(shell/balance SOURCES pool_balancer.cpp USES lb_shell lb_remote)
