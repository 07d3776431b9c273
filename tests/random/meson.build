run_flow = executable('run-flow', 'run-flow.c', dependencies: engine)
