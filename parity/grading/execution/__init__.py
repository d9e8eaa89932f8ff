"""Running code that is not trusted, and collecting the values that it leaves."""
