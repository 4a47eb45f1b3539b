"""The files of the browser extension, as package resources."""
