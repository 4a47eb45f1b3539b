"""An opt-in LaunchAgent that gives the browser back the DevTools flag that updates drop."""
