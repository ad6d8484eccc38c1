"""`publish` for `mochi_jvm_library`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from pants.core.goals.package import OutputPathField
from pants.core.goals.publish import (
    PublishFieldSet,
    PublishPackages,
    PublishProcesses,
    PublishRequest,
)
from pants.engine.process import InteractiveProcess

from mochi import engine
from mochi.errors import MochiError
from mochi.jvm.library.target_types import CoordinatesField, RepositoriesField, SignField
from mochi.steps import Step, step_process
from mochi.toolchains.client import Client, proxies

_FOR_GPG = ("HOME", "PATH", "GNUPGHOME", "GPG_TTY", "TERM", "DISPLAY", "XDG_RUNTIME_DIR")


class MavenPublishRequest(PublishRequest):  # type: ignore[type-arg]
    pass


@dataclass(frozen=True)
class MavenPublishFieldSet(PublishFieldSet):  # type: ignore[type-arg]
    publish_request_type = MavenPublishRequest
    required_fields = (CoordinatesField,)

    coordinates: CoordinatesField
    repositories: RepositoriesField
    sign: SignField
    output_path: OutputPathField


class _Secret(str):
    """Pants stores nothing of an interactive process, but does log its `repr`."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "'***'"


def _login_prefix(library: MavenPublishFieldSet, name: str, url: str) -> str:
    prefix = f"MAVEN_{re.sub(r'[^A-Za-z0-9]', '_', name).upper()}_"
    place = f"The repository `{name}` of {library.address}"
    if not re.match(r"https?://[^/\s\[\]]+(/\S*)?$|https?://\[[\w:]+\]\S*$|file:/", url):
        raise MochiError(f"{place} is no URL. Start it with `https://` or `file:///`.")
    if "@" in urlsplit(url).netloc:
        raise MochiError(
            f"{place} has a login in its URL, which would be printed. Move it to the variables "
            f"{prefix}USERNAME and {prefix}PASSWORD."
        )
    return prefix


@engine.rule(desc="Prepare to publish a JVM library")
async def publish_library(request: MavenPublishRequest, client: Client) -> PublishProcesses:
    library = request.field_set
    names = (library.coordinates.value,)
    if not library.repositories.value:
        reason = f"(no `repositories` in {library.address})"
        return PublishProcesses([PublishPackages(names, description=reason)])
    uploads = []
    for name, url in library.repositories.value.items():
        prefix = _login_prefix(library, name, url)
        wanted = [f"{prefix}{part}" for part in ("USERNAME", "PASSWORD", "TOKEN")]
        if library.sign.value:
            wanted += (*_FOR_GPG, "MAVEN_GPG_KEY_FINGERPRINT", "MAVEN_GPG_PASSPHRASE")
        own = {each: client.environment[each] for each in wanted if each in client.environment}
        own.update(proxies(client.environment))
        own.update({"SSL_CERT_FILE": client.authorities} if client.authorities else {})
        settings = {
            "directory": library.output_path.value_or_default(file_ending=None),
            "url": url,
            "prefix": prefix,
            "sign": library.sign.value,
        }
        packages = [each.digest for each in request.packages]
        step = Step("maven_publish", settings, "Publish", inputs=packages, on_client=True)
        process = await step_process(step)
        upload = InteractiveProcess(
            process.argv,
            env={**process.env, **{each: _Secret(value) for each, value in own.items()}},
            input_digest=process.input_digest,
            append_only_caches=process.append_only_caches,
            immutable_input_digests=process.immutable_input_digests,
        )
        uploads.append(PublishPackages(names, upload, url))
    return PublishProcesses(uploads)


def rules() -> list[Any]:
    return [*engine.collect(globals()), *MavenPublishFieldSet.rules()]
