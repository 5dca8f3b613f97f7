lb_part(base SOURCES descriptors.cpp io.cpp paths.cpp processes.cpp words.cpp)
