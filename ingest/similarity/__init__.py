"""How alike two crashes are, and how likely that makes them one bug. docs/ranking.md has the method."""
