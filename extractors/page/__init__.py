"""The page model: what every extractor of web pages reads instead of walking the tree."""
