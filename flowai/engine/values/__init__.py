"""How the engine reads and compares what people type. No text, however long or odd, raises an error here."""
