lb_part(base SOURCES io.cpp)
