"""Pure logic: values in, values out. No clock, file, socket or environment."""
