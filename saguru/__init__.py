"""Turn a keyword into structured facts."""
