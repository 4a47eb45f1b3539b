"""The processes that stand in for macOS commands. They import little, to start fast."""
