bots_needs = [
  dependency('popt', required: get_option('examples')),
  dependency('libcjson', required: get_option('examples')),
  report_dep,
  cc.find_library('csv', has_headers: 'csv.h', required: get_option('examples')),
]
bots_dep = dependency('', required: false)
foreach need : bots_needs
  if not need.found()
    subdir_done()
  endif
endforeach

bots_needs += scene_deps
bots_args = []
foreach name, transport : transports
  bots_needs += transport['dependency']
  bots_args += '-DWITH_' + name.to_upper()
endforeach

# Options, room hosting, bots and the harness, for every program that plays a scene.
bots_dep = declare_dependency(
  link_with: static_library('harness',
    'carriers.c', 'converge.c', 'delay.c', 'diagnosis.c', 'drawn.c', 'fail.c', 'figures.c',
    'harness.c', 'host.c', 'match.c', 'network.c', 'options.c', 'serve.c', 'shots.c', 'tally.c',
    'trace.c',
    c_args: bots_args,
    dependencies: bots_needs),
  compile_args: bots_args,
  dependencies: bots_needs)

bots_program = executable('bots', 'bots.c', dependencies: bots_dep)
room_program = executable('room', 'room.c', dependencies: bots_dep)
