"""The tokeniser, learners, shipped weights and word lists."""
