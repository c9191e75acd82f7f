"""Where the site listens, and the names by which it may be reached."""

import errno
import ipaddress
import os
import socket

import ifaddr

from corpus.errors import InvalidInput

_EVERYWHERE = ("0.0.0.0", "::")


def listen(host: str, port: int) -> socket.socket:
    """Bound at once, so that a port in use stops the command before it has done anything."""
    if not 0 <= port <= 65535:
        raise InvalidInput(f"--port must be between 0 and 65535, not {port}.")
    listener = socket.socket(
        socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP
    )
    if os.name != "nt":  # On Windows this would let two servers share the port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            raise InvalidInput(
                f"Port {port} is in use, perhaps by Rulesite. Choose another with --port."
            ) from None
        raise InvalidInput(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    return listener


def own_hosts(host: str) -> list[str]:
    """As they stand in an address, with this machine's own first."""
    if host not in _EVERYWHERE:
        return [f"[{host}]" if ":" in host else host]
    found = [
        address.ip
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if isinstance(address.ip, str)
    ]
    return ["127.0.0.1", *(ip for ip in dict.fromkeys(found) if not ipaddress.ip_address(ip).is_loopback)]


def own_names(host: str) -> list[str]:
    """What other devices on the network may call this machine."""
    name = socket.gethostname().lower().removesuffix(".local")
    return [name, f"{name}.local", "0.0.0.0"] if host in _EVERYWHERE else []
