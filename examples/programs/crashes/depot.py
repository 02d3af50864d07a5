import ctypes
import threading


def unpack(layers: int) -> bytes:
    return unpack(layers - 1) if layers else ctypes.string_at(0)


for _ in range(2):
    threading.Thread(target=threading.Event().wait, daemon=True).start()
unpack(120)
