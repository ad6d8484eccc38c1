"""Tells Coursier of `HTTPS_PROXY`, `HTTP_PROXY`, `ALL_PROXY` and `NO_PROXY`, which Java ignores."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit
from xml.sax.saxutils import escape

from transpiler.maven.requirement import MavenError


class ProxySettings(NamedTuple):
    arguments: Sequence[str]
    environment: Mapping[str, str]


def proxy_settings(
    environment: Mapping[str, str], repositories: Sequence[str], scratch: Path
) -> ProxySettings:
    # A repository with no scheme is one of Coursier's short names, such as `central`.
    urls = [urlsplit(each if "/" in each else "https:") for each in repositories]
    found = {scheme: _proxy(environment, scheme) for scheme in ("https", "http")}
    proxies = {scheme: proxy for scheme, proxy in found.items() if proxy}
    if not proxies:
        return ProxySettings((), {})
    properties: dict[str, object] = {}
    for scheme, proxy in proxies.items():
        prefix = "socksProxy" if proxy.scheme.startswith("socks") else f"{scheme}.proxy"
        properties |= {f"{prefix}Host": proxy.hostname, f"{prefix}Port": str(_port(proxy))}
    hosts = [url.hostname for url in urls if url.hostname]
    direct = list(_direct_hosts(_variable(environment, "no_proxy")[1], hosts))
    variables = {}
    in_use = (proxy for scheme, proxy in proxies.items() if scheme in {u.scheme for u in urls})
    if login := next((each for each in in_use if each.username), None):
        # Anyone can read a command line, so a login goes in a file. That covers both schemes.
        (scratch / "settings.xml").write_text(_maven_settings(login), encoding="utf-8")
        variables["CS_MAVEN_HOME"] = str(scratch)
        direct += (url.hostname for url in urls if url.hostname and url.scheme not in proxies)
    properties["http.nonProxyHosts"] = properties["socksNonProxyHosts"] = "|".join(direct)
    return ProxySettings([f"-J-D{name}={value}" for name, value in properties.items()], variables)


def _variable(environment: Mapping[str, str], *names: str) -> tuple[str, str]:
    spellings = (spelling for name in names for spelling in (name, name.upper()))
    return next(
        ((each, environment[each]) for each in spellings if environment.get(each)), ("", "")
    )


def _proxy(environment: Mapping[str, str], scheme: str) -> SplitResult | None:
    name, value = _variable(environment, f"{scheme}_proxy", "all_proxy")
    if not value:
        return None
    with suppress(ValueError):
        proxy = urlsplit(value if "://" in value else f"http://{value}")
        is_known = proxy.scheme in ("http", "https", "socks", "socks5", "socks5h")
        if is_known and proxy.hostname and _port(proxy):
            return proxy
    # The value may hold a password.
    raise MavenError(f"{name} does not name a proxy. Write it like `http://proxy.example:3128`.")


def _port(proxy: SplitResult) -> int:
    return proxy.port or {"http": 80, "https": 443}.get(proxy.scheme, 1080)


def _direct_hosts(no_proxy: str, hosts: Sequence[str]) -> Iterator[str]:
    """Java's patterns know neither ports nor networks, and a domain does not cover its hosts."""
    for entry in no_proxy.replace(",", " ").split():
        try:
            network = ipaddress.ip_network(entry, strict=False)
        except ValueError:
            name = entry.partition(":")[0].lstrip("*.")
            yield from (name, f"*.{name}") if name else ("*",)
            continue
        for host in hosts:
            with suppress(ValueError):
                if ipaddress.ip_address(host) in network:
                    yield f"[{host}]" if ":" in host else host


def _maven_settings(proxy: SplitResult) -> str:
    values = {
        "protocol": "http",
        "host": proxy.hostname or "",
        "port": str(_port(proxy)),
        "username": unquote(proxy.username or ""),
        "password": unquote(proxy.password or ""),
    }
    elements = "".join(f"<{tag}>{escape(value)}</{tag}>" for tag, value in values.items())
    return f"<settings><proxies><proxy>{elements}</proxy></proxies></settings>"
