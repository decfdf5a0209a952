"""The XML of a new picture, which Word and PowerPoint write alike."""

from functions.documents.opc.package import Package

_PATHS = {
    "w": "wordprocessingml/2006/main",
    "p": "presentationml/2006/main",
    "a": "drawingml/2006/main",
    "wp": "drawingml/2006/wordprocessingDrawing",
    "pic": "drawingml/2006/picture",
    "r": "officeDocument/2006/relationships",
}


def namespaces_of(package: Package) -> dict[str, str]:
    """Return the namespaces that a picture needs in this file, by their usual prefixes."""
    if package.is_strict:
        paths = {prefix: path.replace("/2006", "") for prefix, path in _PATHS.items()}
        return {prefix: f"http://purl.oclc.org/ooxml/{path}" for prefix, path in paths.items()}
    return {x: f"http://schemas.openxmlformats.org/{path}" for x, path in _PATHS.items()}


def picture_xml(prefix: str, embed: str, frame: tuple[int, int, int, int]) -> str:
    """Return a `p:pic` or a `pic:pic`. `frame` is its left, top, width and height in EMUs."""
    x, y, cx, cy = frame
    of_slide = "<p:nvPr/>" if prefix == "p" else ""
    return (
        f'<{prefix}:pic><{prefix}:nvPicPr><{prefix}:cNvPr id="0" name=""/><{prefix}:cNvPicPr>'
        f'<a:picLocks noChangeAspect="1"/></{prefix}:cNvPicPr>{of_slide}</{prefix}:nvPicPr>'
        f'<{prefix}:blipFill><a:blip r:embed="{embed}"/><a:stretch><a:fillRect/></a:stretch>'
        f'</{prefix}:blipFill><{prefix}:spPr><a:xfrm><a:off x="{x}" y="{y}"/>'
        f'<a:ext cx="{cx}" cy="{cy}"/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'
        f"</{prefix}:spPr></{prefix}:pic>"
    )
