"""P(2 of 3 | "one", access 2), averaged over a sweep of alpha."""

import sys

import numpy as np

from rsa_models import implicature

print(implicature.listener("one", 2, alpha=np.linspace(1, 10, int(sys.argv[1])), base_rate=0.62)[:, 2].mean())
