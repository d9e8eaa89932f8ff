"""The pytest plugin: test against any R code, frozen once and replayed without R."""
