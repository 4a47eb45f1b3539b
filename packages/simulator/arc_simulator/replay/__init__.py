"""Answers the server from a transcript, with no browser."""
