#!/usr/bin/env python
"""The `flowai` command, under the name Django users expect."""

from flowai.cli import main

if __name__ == "__main__":
    main()
