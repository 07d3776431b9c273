cancel_flow = executable('cancel-flow', 'cancel-flow.c', dependencies: engine)

# It defines functions of the C library, which fortified headers would define too.
fault_injector = shared_module('inject', 'inject.c',
  c_args: '-U_FORTIFY_SOURCE',
  override_options: ['b_sanitize=none'],
)
