"""One small spider per job."""
