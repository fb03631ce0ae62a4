"""The search index, its ranking, and names that forgive their spelling."""
