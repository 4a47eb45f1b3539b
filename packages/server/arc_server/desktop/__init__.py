"""The user at the machine: whether they are at work, and how they want it shared."""
