"""Lookup and ranking, over two small index back ends."""
