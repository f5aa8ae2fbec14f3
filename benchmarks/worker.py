"""One program on one case, in a process of its own. It samples once for each seed on its standard input."""

import pickle
import resource
import sys
import time
from importlib import import_module
from pathlib import Path


def main(program: str, data_path: str, chain_count: str, draw_count: str) -> None:
    reply_stream, sys.stdout = sys.stdout.buffer, sys.stderr

    def write_reply(message: object) -> None:
        pickle.dump(message, reply_stream)
        reply_stream.flush()

    module = import_module(f"benchmarks.peers.{program}")
    start_time = time.perf_counter()
    sample_terms = module.prepare_sampler(pickle.loads(Path(data_path).read_bytes()), int(draw_count), int(chain_count))
    write_reply(time.perf_counter() - start_time)
    for seed in sys.stdin:
        start_time = time.perf_counter()
        terms = sample_terms(int(seed))
        seconds = time.perf_counter() - start_time
        # Stan's chains are child processes.
        child_kilobytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss if program == "plain_stan" else 0
        own_kilobytes = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
        write_reply((terms, seconds, (own_kilobytes + child_kilobytes) / 1024))


if __name__ == "__main__":
    main(*sys.argv[1:])
