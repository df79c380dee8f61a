"""Seeds from arguments and from files as people save them."""
