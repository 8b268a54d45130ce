cmake_minimum_required(VERSION 3.16)
project(game C)

find_package(libpredict 0.1 REQUIRED COMPONENTS sim)
add_executable(minimal minimal.c)
target_link_libraries(minimal PRIVATE libpredict::predict libpredict::sim)

if(TARGET libpredict::ws)
  add_executable(sockets sockets.c)
  target_link_libraries(sockets PRIVATE libpredict::ws libpredict::enet libpredict::quic)
endif()
