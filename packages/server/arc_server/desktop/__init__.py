"""The Mac around the browser: whether the user is at work, and what is in front of them."""
