"""Firefox and Zen, over WebDriver BiDi."""
