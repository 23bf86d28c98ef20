"""The vendor's adapters for the frameworks, which glasscore does not model."""

from pathlib import Path

from glasscore.findings import Finding, Location

STARTUP_DIR = Path(__file__).with_name("startup")  # On a script's PYTHONPATH, it reports the import of one
_TORCH = "call the operator on CPU tensors: glasscore.frameworks.to_torch(glasscore.load_operator(FOLDER))"
_TENSORFLOW = "call the operator on CPU tensors: glasscore.frameworks.to_tensorflow(glasscore.load_operator(FOLDER))"
ADVICE = {"torch_npu": _TORCH, "torchair": _TORCH, "npu_device": _TENSORFLOW, "npu_bridge": _TENSORFLOW}


def missing_adapter(module: str, where: Location) -> Finding:
    message = f"the script needs the Python module {module}, which glasscore does not model"
    return Finding("unsupported", "error", message, ADVICE[module], [where], fatal=True)
