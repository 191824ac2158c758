"""An address on loopback where nothing answers."""

import atexit
import socket

# Held and never listened on, so that no other program can be behind it.
_held = socket.socket()
_held.bind(("127.0.0.1", 0))
atexit.register(_held.close)
CLOSED = f"127.0.0.1:{_held.getsockname()[1]}"
