"""What the state directory holds, shared by every server on the machine."""
