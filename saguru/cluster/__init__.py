"""Many machines: batches of seeds as RQ jobs on Redis or Valkey. Jobs and results are JSON."""
