"""`python -m dicecam`: the command, where its script is not on the PATH."""

import sys

from dicecam._shadowing import refuse_shadowed_packages
from dicecam.errors import DicecamError

if __name__ == "__main__":
    try:
        refuse_shadowed_packages()
    except DicecamError as error:
        sys.exit(f"dicecam: {error}")
    from pi.cli import main

    main()
