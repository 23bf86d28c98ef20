# Runs the program. Whenever a signal stops it, selects the innermost frame that is the user's own.
set confirm off
set print thread-events off

python
import os


def is_users(frame):
    table = frame.find_sal().symtab
    if table is None or os.path.basename(table.objfile.filename).startswith("libglasscore"):
        return False
    path = table.fullname()
    return os.path.exists(path) and "/include/glasscore/" not in path and not path.startswith("/usr/")


def select_users_frame(event):
    # gdb does not count a SIGTRAP as a signal, so tell the runtime's own from a step by its sender.
    by_signal = isinstance(event, gdb.SignalEvent) or int(gdb.parse_and_eval("$_siginfo.si_code")) < 0
    frame = gdb.newest_frame() if by_signal else None
    while frame is not None and not is_users(frame):
        frame = frame.older()
    if frame is not None:
        frame.select()
        gdb.execute("frame")


gdb.events.stop.connect(select_users_frame)
end

run
