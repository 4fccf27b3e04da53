"""The checks of terms and handouts of format 1, which carry no copy of their own.

Marks already given rest on these, faults included, so what they accept must never change.
"""
