"""The rules of Pants' core that the plugin calls.

`bridge(result, request, "module:rule")` gives a function of one request. Older releases find the
rule by the two types, newer ones by its name. tests/plugin/newer_pants checks the names.
"""

from __future__ import annotations

from pants.core.goals.package import BuiltPackage, EnvironmentAwarePackageRequest
from pants.core.goals.test import BuildPackageDependenciesRequest, BuiltPackageDependencies
from pants.core.util_rules.source_files import SourceFiles, SourceFilesRequest
from pants.core.util_rules.stripped_source_files import StrippedSourceFiles
from pants.engine.addresses import Addresses, UnparsedAddressInputs
from pants.engine.env_vars import EnvironmentVars, EnvironmentVarsRequest
from pants.engine.environment import EnvironmentName
from pants.engine.fs import (
    AddPrefix,
    CreateDigest,
    Digest,
    DigestContents,
    DigestEntries,
    DigestSubset,
    DownloadFile,
    MergeDigests,
    PathGlobs,
    Paths,
    RemovePrefix,
    Snapshot,
)
from pants.engine.internals.native_engine import ProcessExecutionEnvironment
from pants.engine.process import FallibleProcessResult, Process, ProcessResult
from pants.engine.target import (
    DependenciesRequest,
    ExplicitlyProvidedDependencies,
    FieldSetsPerTarget,
    FieldSetsPerTargetRequest,
    Targets,
    TransitiveTargets,
    TransitiveTargetsRequest,
    WrappedTarget,
    WrappedTargetRequest,
)
from pants.source.source_root import OptionalSourceRoot, SourceRootRequest

from mochi.engine.dialect import EnvironmentNameRequest, bridge

_INTRINSICS = "pants.engine.intrinsics"
_GRAPH = "pants.engine.internals.graph"
_CORE = "pants.core.util_rules"

add_prefix = bridge(Digest, AddPrefix, f"{_INTRINSICS}:add_prefix")
capture = bridge(Digest, PathGlobs, f"{_INTRINSICS}:path_globs_to_digest")
contents = bridge(DigestContents, Digest, f"{_INTRINSICS}:get_digest_contents")
create = bridge(Digest, CreateDigest, f"{_INTRINSICS}:create_digest")
download = bridge(Digest, DownloadFile, "pants.engine.download_file:download_file")
entries = bridge(DigestEntries, Digest, f"{_INTRINSICS}:get_digest_entries")
merge = bridge(Digest, MergeDigests, f"{_INTRINSICS}:merge_digests")
paths = bridge(Paths, PathGlobs, f"{_INTRINSICS}:path_globs_to_paths")
remove_prefix = bridge(Digest, RemovePrefix, f"{_INTRINSICS}:remove_prefix")
snapshot = bridge(Snapshot, Digest, f"{_INTRINSICS}:digest_to_snapshot")
subset = bridge(Digest, DigestSubset, f"{_INTRINSICS}:digest_subset_to_digest")

environment = bridge(
    EnvironmentVars, EnvironmentVarsRequest, f"{_CORE}.env_vars:environment_vars_subset"
)
environment_name = bridge(
    EnvironmentName,
    EnvironmentNameRequest,
    f"{EnvironmentNameRequest.__module__}:resolve_environment_name",
)
execution_environment = bridge(
    ProcessExecutionEnvironment,
    EnvironmentName,
    f"{EnvironmentNameRequest.__module__}:extract_process_config_from_environment",
)
run = bridge(ProcessResult, Process, "pants.engine.process:fallible_to_exec_result_or_raise")
try_run = bridge(FallibleProcessResult, Process, f"{_INTRINSICS}:execute_process")

addresses = bridge(Addresses, UnparsedAddressInputs, f"{_GRAPH}:resolve_unparsed_address_inputs")
dependencies = bridge(Targets, DependenciesRequest, f"{_GRAPH}:resolve_targets")
explicit_dependencies = bridge(
    ExplicitlyProvidedDependencies,
    DependenciesRequest,
    f"{_GRAPH}:determine_explicitly_provided_dependencies",
)
field_sets = bridge(
    FieldSetsPerTarget, FieldSetsPerTargetRequest, f"{_GRAPH}:find_valid_field_sets"
)
package = bridge(
    BuiltPackage,
    EnvironmentAwarePackageRequest,
    "pants.core.goals.package:environment_aware_package",
)
package_dependencies = bridge(
    BuiltPackageDependencies,
    BuildPackageDependenciesRequest,
    "pants.core.goals.test:build_runtime_package_dependencies",
)
source_root = bridge(
    OptionalSourceRoot, SourceRootRequest, "pants.source.source_root:get_optional_source_root"
)
sources = bridge(SourceFiles, SourceFilesRequest, f"{_CORE}.source_files:determine_source_files")
stripped_sources = bridge(
    StrippedSourceFiles, SourceFilesRequest, f"{_CORE}.stripped_source_files:strip_source_roots"
)
target = bridge(WrappedTarget, WrappedTargetRequest, f"{_GRAPH}:resolve_target")
targets = bridge(Targets, Addresses, f"{_GRAPH}:resolve_targets")
transitive_targets = bridge(
    TransitiveTargets, TransitiveTargetsRequest, f"{_GRAPH}:transitive_targets"
)
