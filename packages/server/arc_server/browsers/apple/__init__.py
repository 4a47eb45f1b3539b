"""Arc and Dia through Apple Events: JXA in long-lived `osascript` workers."""
