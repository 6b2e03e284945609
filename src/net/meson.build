sources = files(
  'admission.c', 'client.c', 'control.c', 'guard.c', 'hop.c', 'local_names.c', 'pacer.c', 'parking.c',
  'pool.c', 'reply.c', 'resolver.c', 'response.c', 'target.c', 'transfer.c', 'transfer_state.c',
)
