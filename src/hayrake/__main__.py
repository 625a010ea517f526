import sys

from hayrake.cli import main

sys.exit(main())
