"""The files of conversations. A file has the id of the message that carries it."""
