#!/usr/bin/env python
from rulesite.cli import main

if __name__ == "__main__":
    main()
