"""Reads the files in Arc's folder, and never writes there."""
