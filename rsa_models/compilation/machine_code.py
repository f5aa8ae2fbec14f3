"""Machine code for this processor, kept for the life of the process."""

from collections.abc import Callable, Hashable, Iterable
from functools import cache
from threading import Lock
from typing import Any

from llvmlite import binding, ir

type EmitFunction = Callable[[ir.Module, str, Any], None]

_addresses: dict[tuple[EmitFunction, Hashable], int] = {}
_lock = Lock()


def _create_target_machine() -> binding.TargetMachine:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    features = binding.get_host_cpu_features().flatten()
    return target.create_target_machine(binding.get_host_cpu_name(), features, opt=1, jit=True)


@cache
def _get_engine() -> binding.ExecutionEngine:
    return binding.create_mcjit_compiler(binding.parse_assembly(""), _create_target_machine())


def _load_module(source: str) -> None:
    machine, module = _create_target_machine(), binding.parse_assembly(source)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    options = binding.create_pipeline_tuning_options(speed_level=1)  # Higher levels compile slower, to no faster code.
    options.loop_vectorization = True
    options.loop_interleaving = options.loop_unrolling = options.slp_vectorization = False
    pass_builder = binding.create_pass_builder(machine, options)
    pass_builder.getModulePassManager().run(module, pass_builder)
    _get_engine().add_module(module)
    _get_engine().finalize_object()


def compile_functions(requests: Iterable[tuple[EmitFunction, Hashable]]) -> dict[tuple[EmitFunction, Hashable], int]:
    """Return the address of the function that each `emit(module, name, signature)` defines. Each is compiled once."""
    requests = list(dict.fromkeys(requests))
    with _lock:
        new_requests = [request for request in requests if request not in _addresses]
        names = {request: f"function_{index}" for index, request in enumerate(new_requests, len(_addresses))}
        if names:
            module = ir.Module()
            for (emit, signature), name in names.items():
                emit(module, name, signature)
            _load_module(str(module))
            _addresses.update({request: _get_engine().get_function_address(name) for request, name in names.items()})
    return {request: _addresses[request] for request in requests}


def compile_source(source: str, name: str) -> int:
    """Return the address of the function `name` of a module in LLVM's assembly language."""
    with _lock:
        if not (address := _get_engine().get_function_address(name)):
            _load_module(source)
    return address or _get_engine().get_function_address(name)
