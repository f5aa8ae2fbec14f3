import sys

from rsa_models.cli import main

sys.exit(main())
