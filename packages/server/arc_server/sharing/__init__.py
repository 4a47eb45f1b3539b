"""Sharing the browser with other agents and with its user."""
