"""`python -m vision.soak` is `python -m pi.soak`, which has to live beside the loop that it plays through."""

import runpy

if __name__ == "__main__":
    runpy.run_module("pi.soak", run_name="__main__", alter_sys=True)
