"""Which addresses are this machine's."""

from ipaddress import ip_address
from urllib.parse import urlsplit


def is_loopback(url: str) -> bool:
    """A request to such an address skips the proxy, which would look on its own machine."""
    try:
        host = urlsplit(url.strip()).hostname or ""
        if host.rpartition(".")[2] == "localhost":
            return True
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return False
