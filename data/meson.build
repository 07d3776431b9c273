# The editor has its own copy of these among its resources.
install_data(
  'budget.csv',
  'budget.riffle',
  'contacts.csv',
  'contacts.riffle',
  'customers.csv',
  'orders.csv',
  'products.csv',
  'sales.riffle',
  'spending.csv',
  install_dir: get_option('datadir') / 'riffle/examples',
)
