from array import array
from pathlib import Path

x = [index - 100.0 for index in range(256)]
Path("input/x.bin").write_bytes(array("f", x))
Path("output/golden.bin").write_bytes(array("f", [3 * value + 0.5 for value in x]))
