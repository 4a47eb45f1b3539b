"""Screenshots, trusted input and capture, through a DevTools session on any back end."""
