"""Limits that the user sets on an agent."""
