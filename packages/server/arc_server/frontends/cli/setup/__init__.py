"""`setup`: from an installed program to an agent that works in the user's browser."""
