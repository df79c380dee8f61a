"""One query model, and the back ends that answer it."""
