lb_part(shell/balance USES lb_shell lb_remote)
