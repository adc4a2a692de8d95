from vsgcore.cli import main

raise SystemExit(main())
