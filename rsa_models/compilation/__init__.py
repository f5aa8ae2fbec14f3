"""From a PyTensor graph to machine code, in about a second: loop nests for LLVM, with every shape known."""
