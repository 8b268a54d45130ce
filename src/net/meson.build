# Each transport is a library of its own, so that a host links only what it uses. They compile in
# the core's helpers, which the shared core hides.
net_base_sources = files('../base/error.c', '../base/memory.c')
net_hub_sources = files('common/hub.c', 'common/url.c')

net_libraries = {
  'sim': {
    'sources': files('sim/ends.c', 'sim/path.c', 'sim/pipe.c', 'sim/sim.c', 'sim/wrapper.c'),
    'needs': [],
  },
}

has_sockets = host_machine.system() not in ['windows', 'emscripten']
websocket_option = get_option('websocket').require(has_sockets,
  error_message: 'it needs POSIX sockets')
enet_option = get_option('enet').require(has_sockets, error_message: 'it needs POSIX sockets')

libwebsockets = dependency('libwebsockets', version: '>=4.1', include_type: 'system',
  required: websocket_option)
openssl = dependency('openssl', method: 'pkg-config', version: '>=1.1.1', required: websocket_option)
if libwebsockets.found() and openssl.found()
  net_libraries += {'ws': {
    'sources': [files('ws/backlog.c', 'ws/client.c', 'ws/connection.c', 'ws/server.c', 'ws/ws.c'),
      net_hub_sources],
    'needs': [libwebsockets, openssl],
  }}
endif

libenet = dependency('libenet', version: '>=1.3.15', required: enet_option)
if libenet.found()
  net_libraries += {'enet': {
    'sources': [files('enet/enet.c', 'enet/screen.c'), net_hub_sources],
    'needs': libenet,
  }}
endif

if host_machine.system() == 'emscripten'
  net_libraries += {'browser': {
    'sources': [files('browser/browser.c'), net_hub_sources],
    'needs': [],
    'link_args': '-lwebsocket.js',
  }}
endif

foreach name : ['sim', 'ws', 'enet', 'browser']
  transport_dep = dependency('', required: false)
  if name in net_libraries
    recipe = net_libraries[name]
    transport = library('predict-' + name, recipe['sources'], net_base_sources,
      dependencies: recipe['needs'], kwargs: library_kwargs)
    transport_dep = declare_dependency(link_with: transport, include_directories: public_include,
      link_args: recipe.get('link_args', []))
    transports += {name: {'library': transport, 'dependency': transport_dep}}
  endif
  set_variable('predict_@0@_dep'.format(name), transport_dep)
endforeach
