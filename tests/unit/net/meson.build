net_sources = files('main.c', 'test_sim.c')
net_args = []
net_dependencies = [predict_sim_dep, predict_ws_dep, predict_enet_dep]

if has_sockets
  net_sources += files('rig.c', 'test_conformance.c')
  net_args += '-DHAVE_POSIX'
endif

if predict_ws_dep.found()
  certificate = custom_target('certificate',
    output: ['certificate.pem', 'key.pem'],
    command: [find_program('openssl'), 'req', '-x509', '-nodes', '-days', '3650',
      '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1',
      '-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost',
      '-out', '@OUTPUT0@', '-keyout', '@OUTPUT1@'])
  net_sources += certificate
  net_args += ['-DHAVE_WS',
    '-DCERTIFICATE_FILE="@0@"'.format(certificate[0].full_path()),
    '-DKEY_FILE="@0@"'.format(certificate[1].full_path())]
endif

if predict_enet_dep.found()
  net_args += '-DHAVE_ENET'
endif

test_programs += {
  'name': 'net',
  'sources': net_sources,
  'c_args': net_args,
  'dependencies': net_dependencies,
}
