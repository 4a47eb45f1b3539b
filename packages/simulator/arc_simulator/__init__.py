"""Arc and the Mac around it, on any machine that has Chromium."""
