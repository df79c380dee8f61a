"""One module per `saguru train` job, each with a ``main(argv)``."""
