"""Which addresses a flow may call: the public internet, and the private hosts that the operator has listed."""

import re
import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from yarl import URL

_HOST_NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*(?![0-9]+\.?$)[a-z0-9_-]{1,63}\.?")
_NAT64 = IPv6Network("64:ff9b::/96")
_IPV6_INTERNET = IPv6Network("2000::/3")
# `is_global` lets these through, in some versions of Python or in all.
_NOT_PUBLIC = (
    IPv4Network("168.63.129.16/32"),  # Azure's host agent
    IPv4Network("192.0.0.0/24"),  # protocol assignments
    IPv4Network("192.88.99.0/24"),  # 6to4 relays
    IPv4Network("224.0.0.0/4"),  # multicast
    IPv6Network("2002::/16"),  # 6to4
)


def canonical_host(host: str) -> str:
    """One spelling per host: lower-case ASCII for a name, the usual form for an address. ValueError if neither."""
    if ":" in host:
        return str(IPv6Address(host))
    name = URL.build(host=host).raw_host or ""
    with suppress(OSError):
        return socket.inet_ntoa(socket.inet_aton(name.removesuffix(".")))  # also reads 2130706433 and 0x7f.1
    if not _HOST_NAME.fullmatch(name):
        raise ValueError("not a host name")
    return name


def is_address(canonical: str) -> bool:
    return not _HOST_NAME.fullmatch(canonical)


class AddressPolicy:
    def __init__(self, allowed: Sequence[str]) -> None:
        self._names: set[str] = set()
        self._networks: list[IPv4Network | IPv6Network] = []
        for entry in filter(None, map(str.strip, allowed)):
            try:
                self._allow(entry)
            except ValueError:
                raise ValueError(
                    f"FLOWAI_HTTP_ALLOW: {entry!r} is not a host (erp.internal, 10.0.0.5) or a network (10.0.0.0/8)."
                    " Leave out the scheme, the port and the path."
                ) from None

    def _allow(self, entry: str) -> None:
        if "/" in entry:
            self._networks.append(ip_network(entry, strict=False))
        elif is_address(host := canonical_host(entry.strip("[]"))):
            self._networks.append(ip_network(host))
        else:
            self._names.add(host.removesuffix("."))

    def permits(self, host: str, address: str) -> bool:
        """Whether a canonical `host` may be called at `address`."""
        ip = _destination(ip_address(address))
        return host.removesuffix(".") in self._names or any(ip in net for net in self._networks) or _is_public(ip)


def _destination(ip: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The IPv4 address that an IPv6 one stands for, if it does. An IPv6-only server reaches IPv4 through NAT64."""
    if isinstance(ip, IPv6Address) and (ip.ipv4_mapped or ip in _NAT64):
        return IPv4Address(ip.packed[-4:])
    return ip


def _is_public(ip: IPv4Address | IPv6Address) -> bool:
    return ip.is_global and (ip.version == 4 or ip in _IPV6_INTERNET) and not any(ip in net for net in _NOT_PUBLIC)
