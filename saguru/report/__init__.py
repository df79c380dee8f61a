"""Pages for people: the report of a run's records, and the explanation of one document."""
