# Each transport is a library of its own, so that a host links only what it uses. They compile in
# the core's helpers, which the shared core hides.
net_base_sources = files('../base/error.c', '../base/memory.c')

net_parts = {
  'sim': {
    'sources': files('sim/ends.c', 'sim/lane.c', 'sim/path.c', 'sim/sim.c', 'sim/wrapper.c'),
    'needs': [],
  },
}

foreach name : ['sim', 'ws', 'enet', 'browser']
  transport_dep = dependency('', required: false)
  if name in net_parts
    part = net_parts[name]
    transport = library('predict-' + name, part['sources'], net_base_sources,
      dependencies: part['needs'], kwargs: library_kwargs)
    transport_dep = declare_dependency(link_with: transport, include_directories: public_include)
    transports += {name: {'library': transport, 'dependency': transport_dep}}
  endif
  set_variable('predict_@0@_dep'.format(name), transport_dep)
endforeach
