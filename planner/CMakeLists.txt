lb_part(planner)
