# Each transport is a library of its own, so that a host links only what it uses. They compile in
# the core's helpers, which the shared core hides.
net_base_sources = files('../base/error.c', '../base/memory.c')
on_windows = host_machine.system() == 'windows'
net_system_sources = files('system/sockets.c', on_windows ? 'system/windows.c' : 'system/posix.c')
net_system_needs = on_windows ? [cc.find_library('ws2_32'), cc.find_library('bcrypt')] : []
net_hub_sources = files('common/hub.c', 'common/url.c') + net_system_sources

net_libraries = {
  'sim': {
    'sources': files('sim/ends.c', 'sim/path.c', 'sim/pipe.c', 'sim/sim.c', 'sim/wrapper.c'),
    'needs': [],
  },
}

has_sockets = host_machine.system() != 'emscripten'
foreach name : ['websocket', 'enet', 'quic']
  set_variable(name + '_option', get_option(name).require(has_sockets,
    error_message: 'a browser has no sockets'))
endforeach

libwebsockets = dependency('libwebsockets', version: '>=4.1', include_type: 'system',
  required: websocket_option)
openssl = dependency('openssl', method: 'pkg-config', version: '>=1.1.1', required: websocket_option)
if libwebsockets.found()
  lws_release = libwebsockets.version().split('-')[0]
  websocket_option = websocket_option.require(
    lws_release.version_compare('<4.4.2') or lws_release.version_compare('>4.5.0'),
    error_message: 'libwebsockets 4.4.2 to 4.5.0 hand a client pings and closes as messages')
endif
if websocket_option.allowed() and libwebsockets.found() and openssl.found()
  net_libraries += {'ws': {
    'sources': [files('ws/backlog.c', 'ws/client.c', 'ws/connection.c', 'ws/server.c', 'ws/ws.c'),
      net_hub_sources],
    'needs': [libwebsockets, openssl, net_system_needs],
  }}
endif

libenet = dependency('libenet', version: '>=1.3.15', required: enet_option)
if libenet.found()
  net_libraries += {'enet': {
    'sources': [files('enet/enet.c', 'enet/screen.c'), net_hub_sources],
    'needs': [libenet, net_system_needs],
  }}
endif

ngtcp2 = dependency('libngtcp2', version: '>=0.12.1', required: quic_option)
if ngtcp2.found()
  quic_option = quic_option.require(
    ngtcp2.version().version_compare('<0.13') or ngtcp2.version().version_compare('>=1.0'),
    error_message: 'ngtcp2 changed its interface from 0.13 until 1.0')
endif
quic_needs = [ngtcp2,
  dependency('libngtcp2_crypto_gnutls', required: quic_option),
  dependency('gnutls', version: '>=3.7.2', required: quic_option),
  dependency('libnghttp3', version: '>=0.8', required: quic_option)]
has_quic = true
foreach need : quic_needs
  has_quic = has_quic and need.found()
endforeach
if has_quic
  net_libraries += {'quic': {
    'sources': [files('quic/client.c', 'quic/h3.c', 'quic/link.c', 'quic/quic.c', 'quic/server.c',
      'quic/tls.c', '../base/siphash.c'), net_hub_sources],
    'needs': [quic_needs, net_system_needs],
  }}
endif

if host_machine.system() == 'emscripten'
  net_libraries += {'browser': {
    'sources': [files('browser/browser.c', 'browser/websocket.c', 'browser/webtransport.c'), net_hub_sources],
    'needs': [],
    'link_args': '-lwebsocket.js',
  }}
endif

foreach name : ['sim', 'ws', 'enet', 'quic', 'browser']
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
