"""`flowai up`: the embedded servers and the processes it keeps alive. Nothing here imports Django."""
