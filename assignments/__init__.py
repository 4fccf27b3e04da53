"""The homework: a folder for each assignment, with its master notebook beside its checks."""

from assignments.homework import Homework

__all__ = ["Homework"]
