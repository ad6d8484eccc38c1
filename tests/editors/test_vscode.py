"""The VS Code extension packages, with all that it loads."""

import json
import shutil
import zipfile

from tests.editors.client import CHECKOUT
from tests.editors.conftest import provided
from transpiler import VERSION

# Whatever the client library asks of VS Code as it loads, it gets a class.
LOAD = """
const Module = require("node:module"), load = Module._load;
const anything = new Proxy({}, { get: () => class {}, getPrototypeOf: () => anything });
Module._load = (name, ...rest) => (name === "vscode" ? anything : load(name, ...rest));
console.log(Object.keys(require("./extension")).join(" "));
"""


def test_the_extension_packages_as_a_vsix(run, tmp_path):
    ignored = shutil.ignore_patterns("node_modules")
    project = shutil.copytree(CHECKOUT / "editors/vscode", tmp_path / "project", ignore=ignored)
    run("cp", "-a", provided("test-vscode-tools") / "node_modules", project)
    run("npm", "run", "package", cwd=project)
    zipfile.ZipFile(project / "mochi.vsix").extractall(tmp_path)
    extension = tmp_path / "extension"
    manifest = json.loads((extension / "package.json").read_text())
    assert manifest["version"] == VERSION
    [language], [grammar] = (manifest["contributes"][each] for each in ("languages", "grammars"))
    assert (
        json.loads((extension / grammar["path"]).read_text())["scopeName"] == grammar["scopeName"]
    )
    assert json.loads((extension / language["configuration"]).read_text())["comments"]
    assert not (extension / "node_modules/@vscode").exists()
    assert run("node", "-e", LOAD, cwd=extension, env={"NODE_PATH": ""}) == "activate deactivate\n"
