"""`python -m transpiler` is `mochic`."""

import os

if "MOCHI_WARM_STEPS" in os.environ:
    from transpiler.cli.warm.client import main
else:
    from transpiler.cli.main import main

main()
