"""The conda recipe and the wheel agree with the code."""

import subprocess
import tomllib
import zipfile

import yaml

from helpers import ROOT


def test_the_conda_recipe_agrees_with_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    recipe = yaml.safe_load((ROOT / "meta.yml").read_text())
    needs = {each.replace(" ", "").replace("_", "-") for each in recipe["requirements"]["run"]}
    everywhere = [each for each in project["dependencies"] if "sys_platform" not in each]
    assert needs == {f"python{project['requires-python']}", *everywhere}
    assert recipe["package"] == {"name": project["name"], "version": project["version"]}


def test_the_wheel_holds_the_packages_and_their_data(tmp_path):
    subprocess.run(
        [ROOT / "scripts/uv", "build", "--quiet", "--wheel", "-o", tmp_path, ROOT], check=True
    )
    names = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    packages = {name.partition("/")[0] for name in names if ".dist-info" not in name}
    assert packages == {
        "functions",
        "ontology",
        "ontology_sdk",
        "foundry_sdk_runtime",
        "ontofn_demo",
        "ontofn_pytest",
    }
    assert {
        "functions/code_executor/pages/overview.md.jinja",
        "ontofn_demo/project/ontofn.toml",
    } <= set(names)
