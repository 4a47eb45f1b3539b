"""`python -m arc_server`, for a caller that has no PATH of the user's, such as launchd."""

import sys

from arc_server.frontends.cli import main

sys.exit(main())
