"""Events of this book."""
