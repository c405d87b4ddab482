"""The connection to the host: the pipes, and the threads that serve them."""
