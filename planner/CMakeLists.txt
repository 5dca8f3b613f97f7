lb_part(planner SOURCES requests.cpp task_graph.cpp)
