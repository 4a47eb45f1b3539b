"""Real input: aiming, sending and checking, written once above `RawInput`."""
