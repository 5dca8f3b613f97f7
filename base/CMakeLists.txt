lb_part(base)
