"""Where posts come from: files, standard input, RSS and Atom feeds, and Bluesky."""
