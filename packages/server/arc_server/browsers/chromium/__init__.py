"""The back ends for Chrome and its relatives."""
