"""A package as one file, custom_opp_OS_ARCH.run, that installs itself."""

import gzip
import hashlib
import io
import platform
import re
import tarfile
from pathlib import Path

from glasscore.operators.faults import fault
from glasscore.operators.packages import FORMAT, MANIFEST

_SCRIPT = Path(__file__).with_name("templates") / "installer.sh"


def checked_vendor(name: str) -> str:
    """It goes into a path and a script. Raises OperatorError."""
    if not re.fullmatch(r"\w[\w.-]{0,127}", name, re.ASCII):
        raise fault("usage", f"{name!r} cannot be a vendor's name", "set vendor_name to letters, digits, _, . and -")
    return name


def write_installer(package: Path, vendor: str, folder: Path) -> Path:
    """Packs what `write_package` wrote."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for path in sorted(path for path in package.rglob("*") if path.is_file()):
            entry = tarfile.TarInfo(str(path.relative_to(package)))
            entry.size, entry.mode, entry.mtime = path.stat().st_size, 0o644, int(path.stat().st_mtime)
            tar.addfile(entry, io.BytesIO(path.read_bytes()))
    payload = gzip.compress(archive.getvalue(), mtime=0)
    script = _SCRIPT.read_text(encoding="ascii")
    values = {
        "VENDOR": checked_vendor(vendor),
        "FORMAT": FORMAT,
        "MANIFEST": MANIFEST,
        "CHECKSUM": hashlib.sha256(payload).hexdigest(),
        "PAYLOAD_LINE": script.count("\n") + 1,
    }
    script = re.sub(r"@([A-Z_]+)@", lambda match: str(values[match[1]]), script)
    path = folder / f"custom_opp_{_system_name()}_{platform.machine()}.run"
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes(script.encode() + payload)
    path.chmod(0o755)
    return path


def _system_name() -> str:
    try:
        return re.sub(r"\W", "", platform.freedesktop_os_release()["ID"])
    except OSError:
        return "linux"
