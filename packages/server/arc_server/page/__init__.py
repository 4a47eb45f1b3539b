"""What tools do to a page, on any browser."""
