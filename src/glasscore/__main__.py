import sys

from glasscore.cli import main

sys.exit(main())
