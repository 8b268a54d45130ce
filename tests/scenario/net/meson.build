net_sources = files('main.c', 'test_sim.c')
net_args = []
net_dependencies = [predict_sim_dep, predict_ws_dep, predict_enet_dep]

if has_sockets
  net_sources += files('net.c', 'test_conformance.c', 'test_places.c', 'test_sockets.c')
  net_args += '-DHAVE_SOCKETS'
endif

if predict_ws_dep.found()
  certificate = custom_target('certificate',
    output: ['certificate.pem', 'key.pem'],
    command: [find_program('openssl'), 'req', '-x509', '-nodes', '-days', '3650',
      '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1',
      '-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost',
      '-out', '@OUTPUT0@', '-keyout', '@OUTPUT1@'])
  net_sources += [certificate, files('test_ws.c', 'test_ws_backlog.c', 'test_ws_strangers.c')]
  net_args += ['-DHAVE_WS',
    '-DSITE_FOLDER="@0@"'.format(meson.current_build_dir() / 'site'),
    '-DCERTIFICATE_FILE="@0@"'.format(certificate[0].full_path()),
    '-DKEY_FILE="@0@"'.format(certificate[1].full_path())]

  net_node = find_program('node', required: false)
  if net_node.found() and run_command(net_node, '-e', 'require("ws")', check: false,
      env: {'NODE_PATH': '/usr/share/nodejs'}).returncode() == 0
    net_args += ['-DNODE="@0@"'.format(net_node.full_path()),
      '-DECHO_CLIENT="@0@"'.format(meson.current_source_dir() / 'echo_client.cjs')]
  endif
endif

if predict_enet_dep.found()
  net_sources += files('test_enet.c')
  net_args += '-DHAVE_ENET'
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
