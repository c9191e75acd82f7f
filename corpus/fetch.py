"""Downloading an address that a user or a model supplied, without reaching the server's own network."""

import gzip
import hashlib
import io
import ipaddress
import re
import socket
import threading
import time
import zlib
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from typing import Any

import httpx2
from django.conf import settings

from corpus.errors import InvalidInput

MAX_BYTES = 100_000_000
TIMEOUT = 120.0
MAX_REDIRECTS = 5
USER_AGENT = "Rulesite"

_DEFAULT_PORTS = {"http": 80, "https": 443}
_REDIRECTS = {301, 302, 303, 307, 308}
_CONNECT_TIMEOUT = 10.0  # for each of a host's addresses, so that a dead one leaves time for the next
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class FetchError(InvalidInput):
    code = "fetch_failed"
    answered = 0  # the status that the server refused with, if it did


class _Failure(Exception):
    """The cause alone; `fetch` adds the address."""

    def __init__(self, cause: str, status: int = 0) -> None:
        super().__init__(cause)
        self.status = status


@dataclass(frozen=True)
class Fetched:
    url: str  # after redirects
    name: str  # a file name with no folder in it
    content_type: str  # lower case, without parameters; empty if the server gave none
    data: bytes
    etag: str = ""
    last_modified: str = ""


class NotModified(Exception):
    """The server says that it still has the copy that the caller described."""


def fetch(
    url: str,
    *,
    max_bytes: int = MAX_BYTES,
    timeout: float = TIMEOUT,
    sha256: str = "",
    max_redirects: int = MAX_REDIRECTS,
    check: Callable[[str], None] | None = None,
    content_types: Collection[str] = (),
    etag: str = "",
    last_modified: str = "",
) -> Fetched:
    """Download `url`, or raise FetchError.

    `timeout` is for everything together, and `max_bytes` counts after decompression. `check` sees every
    address, redirects included, before it is looked up, and refuses one by raising. With an earlier
    copy's `etag` or `last_modified`, it may raise `NotModified`.
    """
    known = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    conditions = {name: value for name, value in known.items() if value and value.isascii()}
    deadline = time.monotonic() + timeout
    where, status = _without_credentials(url), 0
    try:
        expected = _digest(sha256)
        target = httpx2.URL(url.strip())
        for _ in range(max_redirects + 1):
            _require_web_address(target)
            if check:
                check(str(target))
            with _get(target, deadline, conditions) as response:
                if response.status_code == 304 and conditions:
                    raise NotModified
                if response.status_code not in _REDIRECTS or "location" not in response.headers:
                    return _verified(
                        _download(target, response, max_bytes, content_types, deadline), expected
                    )
            target = target.join(response.headers["location"])
            where = f"{_without_credentials(url)} (redirected to {_without_credentials(str(target))})"
        raise _Failure(f"it redirects more than {max_redirects} times.")
    except _Failure as error:
        cause, status = str(error), error.status
    except (httpx2.InvalidURL, UnicodeError) as error:
        cause = f"it is not a valid address ({error})."
    except (httpx2.HTTPError, OSError) as error:
        late = time.monotonic() >= deadline
        cause = f"it took more than {timeout:g} seconds." if late else f"the connection failed ({error})."
    failure = FetchError(f"Could not fetch {where}: {cause}")
    failure.answered = status
    raise failure


def _without_credentials(url: str) -> str:
    return re.sub(r"(?<=//)[^/?#]*@", "", url, count=1)


def _digest(sha256: str) -> str:
    digest = sha256.strip().lower()
    if digest and not re.fullmatch("[0-9a-f]{64}", digest):
        raise _Failure(f"{sha256!r} is not a SHA-256, which is 64 hexadecimal digits.")
    return digest


def _verified(fetched: Fetched, expected: str) -> Fetched:
    if expected and (actual := hashlib.sha256(fetched.data).hexdigest()) != expected:
        raise _Failure(f"its SHA-256 is {actual}, not {expected}. The file may have been replaced.")
    return fetched


def _require_web_address(url: httpx2.URL) -> None:
    if url.scheme not in _DEFAULT_PORTS or not url.host:
        raise _Failure("only http:// and https:// addresses can be fetched.")
    if url.userinfo:
        raise _Failure("an address must not hold a user name or password. Download the file yourself.")
    if url.port is not None and not 0 < url.port < 65536:
        raise _Failure(f"{url.port} is not a port number.")


def _time_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return left


def _is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        if address in _NAT64:
            address = ipaddress.IPv4Address(address.packed[-4:])
        elif carried := address.ipv4_mapped or address.sixtofour:
            address = carried
        elif address.is_site_local:
            return False
    return address.is_global and not address.is_multicast and not address.is_reserved


def _resolve(host: str, port: int, deadline: float) -> list[str]:
    # The system's resolver takes no timeout, so it is left behind in a thread if it is too slow.
    found: Future[list[str]] = Future()

    def look_up() -> None:
        try:
            entries = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
            found.set_result(list(dict.fromkeys(str(entry[4][0]) for entry in entries)))
        except (OSError, UnicodeError):
            found.set_result([])

    threading.Thread(target=look_up, daemon=True).start()
    if not (addresses := found.result(_time_left(deadline))):
        raise _Failure(f"the host {host} was not found. Check its spelling and the network.")
    return addresses


def _permitted_addresses(url: httpx2.URL, deadline: float) -> list[str]:
    host, port = url.raw_host.decode("ascii"), url.port or _DEFAULT_PORTS[url.scheme]
    endpoint = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    addresses = _resolve(host, port, deadline)
    allowed = endpoint.lower() in {entry.strip().lower() for entry in settings.FETCH_ALLOW}
    if not allowed and not all(map(_is_public, addresses)):
        raise _Failure(f"{host} is a private address. To permit it, add {endpoint} to RULESITE_FETCH_ALLOW.")
    return addresses


@contextmanager
def _get(url: httpx2.URL, deadline: float, conditions: dict[str, str]) -> Iterator[httpx2.Response]:
    """Connects to the very addresses that were checked, with no cookies and no proxy."""
    addresses = _permitted_addresses(url, deadline)
    headers = {
        "Host": url.netloc.decode("ascii"),
        "User-Agent": USER_AGENT,
        "Accept": "*/*",
        "Accept-Encoding": "gzip",
        **conditions,
    }
    with httpx2.HTTPTransport() as transport, _hang_up_at(deadline) as trace:
        for address in addresses:
            left = _time_left(deadline)
            extensions = {
                "timeout": httpx2.Timeout(left, connect=min(left, _CONNECT_TIMEOUT)).as_dict(),
                "sni_hostname": url.raw_host.decode("ascii"),
                "trace": trace,
            }
            request = httpx2.Request(
                "GET", url.copy_with(host=address), headers=headers, extensions=extensions
            )
            try:
                response = transport.handle_request(request)
                break
            except (httpx2.ConnectError, httpx2.ConnectTimeout):
                if address == addresses[-1]:
                    raise
        yield response


@contextmanager
def _hang_up_at(deadline: float) -> Iterator[Callable[[str, dict[str, Any]], None]]:
    """Socket timeouts restart with every byte, so alone they let a dripping server hold us for ever."""
    sockets: list[socket.socket] = []

    def trace(event: str, info: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            sockets.append(info["return_value"].get_extra_info("socket").dup())

    def hang_up() -> None:
        for connection in sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(_time_left(deadline) + 0.05, hang_up)
    timer.start()
    try:
        yield trace
    finally:
        timer.cancel()
        for connection in sockets:
            connection.close()


def _download(
    url: httpx2.URL,
    response: httpx2.Response,
    max_bytes: int,
    content_types: Collection[str],
    deadline: float,
) -> Fetched:
    if response.status_code != 200:
        raise _Failure(
            f"the server answered {response.status_code} {response.reason_phrase}.", response.status_code
        )
    content_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    if content_types and content_type not in content_types:
        raise _Failure(
            f"it is {content_type or 'of no stated type'}, not {' or '.join(sorted(content_types))}."
        )
    data = _body(response, max_bytes)
    _time_left(deadline)  # without a stated length, hanging up looks like the end of the file
    validators = (response.headers.get(name, "") for name in ("etag", "last-modified"))
    return Fetched(str(url), _file_name(url, response), content_type, data, *validators)


def _body(response: httpx2.Response, max_bytes: int) -> bytes:
    too_large = _Failure(f"it is larger than the limit of {max_bytes:,} bytes.")
    encoding = response.headers.get("content-encoding", "").strip().lower() or "identity"
    if encoding not in {"identity", "gzip", "x-gzip"}:
        raise _Failure(f"the server compressed it with {encoding}, which was not asked for.")
    if int(response.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    data = bytearray()
    for chunk in response.iter_raw():
        data += chunk
        if len(data) > max_bytes:
            raise too_large
    if encoding == "identity":
        return bytes(data)
    try:
        # Reading one byte past the limit stops a small file that unpacks to gigabytes.
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(max_bytes + 1)
    except (OSError, EOFError, zlib.error):
        raise _Failure("its compressed content is damaged.") from None
    if len(unpacked) > max_bytes:
        raise too_large
    return unpacked


def _file_name(url: httpx2.URL, response: httpx2.Response) -> str:
    headers = Message()
    headers["content-disposition"] = response.headers.get("content-disposition", "")
    path = (headers.get_filename() or url.path).replace("\\", "/").rstrip("/")
    name = re.sub(r'[\x00-\x1f<>:"|?*]', "", path.rpartition("/")[2]).strip(". ")
    return name[-150:] or url.host.replace(":", "-")
