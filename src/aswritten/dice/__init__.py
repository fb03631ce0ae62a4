"""Exact distributions of terms over independent dice. The site's static/engine/dice/ is its twin."""
