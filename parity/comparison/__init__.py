"""Align a candidate with a reference, and judge the worst entry. Nothing here prints or asserts."""
