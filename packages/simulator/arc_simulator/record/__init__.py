"""Runs scenarios against a browser, and writes down what passed."""
