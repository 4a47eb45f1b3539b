"""What a call is made of: its tool, its arguments, its result and its outcome."""
