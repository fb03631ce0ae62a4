"""The term graph: building, evaluating, simplifying and printing it."""
