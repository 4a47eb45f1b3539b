"""Calls from a shell: by a server of their own, or through a kept session."""
