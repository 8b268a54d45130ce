net_sources = files('main.c', 'test_sim.c')
net_args = []
net_dependencies = [predict_sim_dep, predict_ws_dep, predict_enet_dep, predict_quic_dep]

# The rig's own sockets are POSIX.
has_rig = has_sockets and not on_windows
if has_rig
  net_sources += files('net.c', 'relay.c', 'test_conformance.c', 'test_datagrams.c', 'test_places.c',
    'test_sockets.c')
  net_args += '-DHAVE_SOCKETS'
endif

if has_rig and (predict_ws_dep.found() or predict_quic_dep.found())
  new_certificate = [find_program('openssl'), 'req', '-x509', '-days', '3650',
    '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1',
    '-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost',
    '-out', '@OUTPUT0@', '-keyout', '@OUTPUT1@']
  foreach name, locking : {'': ['-nodes'], 'LOCKED_': ['-passout', 'pass:a passphrase']}
    certificate = custom_target(name + 'certificate',
      output: [name.to_lower() + 'certificate.pem', name.to_lower() + 'key.pem'],
      command: new_certificate + locking)
    net_sources += certificate
    net_args += ['-D@0@CERTIFICATE_FILE="@1@"'.format(name, certificate[0].full_path()),
      '-D@0@KEY_FILE="@1@"'.format(name, certificate[1].full_path())]
  endforeach
endif

if has_rig and predict_quic_dep.found()
  net_sources += files('test_quic.c', '../../../examples/recipes/secure.c')
  net_args += '-DHAVE_QUIC'
endif

if has_rig and predict_ws_dep.found()
  net_sources += files('test_ws.c', 'test_ws_backlog.c', 'test_ws_strangers.c')
  net_args += ['-DHAVE_WS', '-DSITE_FOLDER="@0@"'.format(meson.current_build_dir() / 'site')]

  net_node = find_program('node', required: false)
  if net_node.found() and run_command(net_node, '-e', 'require("ws")', check: false,
      env: {'NODE_PATH': '/usr/share/nodejs'}).returncode() == 0
    net_args += ['-DNODE="@0@"'.format(net_node.full_path()),
      '-DECHO_CLIENT="@0@"'.format(meson.current_source_dir() / 'echo_client.cjs')]
  endif
endif

if has_rig and predict_enet_dep.found()
  net_sources += files('test_enet.c')
  net_args += '-DHAVE_ENET'
  net_dependencies += libenet
endif

if predict_browser_dep.found()
  net_sources += files('test_browser.c')
  net_args += '-DHAVE_BROWSER'
  net_dependencies += [predict_browser_dep, declare_dependency(
    link_args: ['-sASYNCIFY', '--pre-js=' + meson.current_source_dir() / 'browser_server.cjs'])]
endif

test_programs += {
  'name': 'net',
  'sources': net_sources,
  'c_args': net_args,
  'dependencies': net_dependencies,
  'env': {'NODE_PATH': '/usr/share/nodejs'},
}

if has_sockets
  test_programs += {
    'name': 'system',
    'sources': [files('test_system.c'), net_system_sources],
    'dependencies': net_system_needs,
  }
endif
if predict_quic_dep.found()
  test_programs += {
    'name': 'h3',
    'sources': files('test_h3.c', '../../../src/net/quic/h3.c'),
    'dependencies': quic_needs,
  }
endif
