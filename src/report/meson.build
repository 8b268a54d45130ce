# pred-report is a program on the public headers alone. The examples link its parts too.
report_option = get_option('report').require(host_machine.system() not in ['windows', 'emscripten'],
  error_message: 'it needs POSIX')
report_json = dependency('libcjson', required: report_option)
report_python = find_program('python3', required: report_option)
report_dep = dependency('', required: false)
if not report_json.found() or not report_python.found()
  subdir_done()
endif

report_page = custom_target('report_page',
  input: ['embed.py', 'page/page.html', 'page/page.css', 'page/data.js', 'page/tables.js',
    'page/charts.js', 'page/page.js'],
  output: 'page.c',
  command: [report_python, '@INPUT@', '@OUTPUT@'])

report_dep = declare_dependency(
  link_with: static_library('report', 'breaks.c', 'details.c', 'errors.c', 'files.c', 'findings.c',
    'remarks.c', 'report.c', 'story.c', 'strains.c', 'verdict.c', report_page,
    dependencies: [predict_static_dep, report_json]),
  include_directories: '.',
  dependencies: [predict_static_dep, report_json])

report_program = executable('pred-report', 'main.c', dependencies: report_dep, install: true)
