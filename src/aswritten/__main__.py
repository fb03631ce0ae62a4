"""`python -m aswritten`."""

from aswritten.cli.main import main

raise SystemExit(main())
