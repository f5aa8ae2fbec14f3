"""Speed against peers. `python -m benchmarks --help` lists the parts."""
