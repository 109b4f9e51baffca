"""`python -m kqa_hf` is `kqa`."""

from kqa_hf.cli.main import main

raise SystemExit(main())
