"""What recording and replaying share: the file, and the form that a request has in it."""
