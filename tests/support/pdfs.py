"""PDFs that are written by hand. PDFium finds their objects without a table of them."""

from hashlib import md5

SCAN = "<scan>"
"""A line that stands for a picture as large as the page."""

_PICTURE = "BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI"
_PADDING = bytes.fromhex("28BF4E5E4E758A4164004E56FFFA01082E2E00B6D0683E802F0CA9FE6453697A")


def pdf(*pages, password=None, field=None, note=None, rotation=0):
    """Return a PDF with these pages of text. A line that starts with "_" is the page's footer.

    `password` is the one that opens it: with "", only its owner has one. `field` is the value of
    a form's field on each page, and `note` is text that a reader typed on each.
    """
    key, trailer = _encryption(password)
    kids = " ".join(f"{7 + 2 * index} 0 R" for index in range(len(pages)))
    form = "/AcroForm << /Fields [4 0 R] /DR << /Font << /F 3 0 R >> >> >>" if field else ""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {form} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        f"<< /Subtype /Widget /FT /Tx /T (a) /V ({field}) /DA (/F 12 Tf) /Rect [50 300 300 320] >>",
    ]
    if note:
        objects[3] = "<< /Subtype /FreeText /Rect [50 300 300 320] /AP << /N 5 0 R >> >>"
    objects.append(_group("0 0 250 20", f"BT /F 12 Tf 2 5 Td ({note}) Tj ET"))
    objects.append(_group("0 0 1 1", _PICTURE))
    for page in pages:
        number = len(objects) + 2
        stream = " ".join(_shown(page))
        if key:
            own_key = md5(key + number.to_bytes(5, "little")).digest()[:10]
            stream = _rc4(own_key, stream.encode()).decode("latin-1")
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents {number} 0 R "
            f"/Resources << /Font << /F 3 0 R >> /XObject << /S 6 0 R >> >> /Rotate {rotation} "
            f"/Annots [{'4 0 R' if field or note else ''}] >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF".encode("latin-1")


def _shown(page):
    for index, line in enumerate(page.splitlines()):
        height = 30 if line.startswith("_") else 660 - 20 * index
        if line == SCAN:
            yield "q 600 0 0 800 0 0 cm /S Do Q"
        else:
            yield f"BT /F 12 Tf 50 {height} Td ({line.removeprefix('_')}) Tj ET"


def _group(box, stream):
    entries = f"/Subtype /Form /BBox [{box}] /Resources << /Font << /F 3 0 R >> >>"
    return f"<< {entries} /Length {len(stream)} >>\nstream\n{stream}\nendstream"


def _encryption(password):
    """Return the key and the trailer's entries for the standard handler's revision 2."""
    if password is None:
        return None, ""
    owner, permissions = bytes(32), (-4).to_bytes(4, "little", signed=True)
    key = md5((password.encode() + _PADDING)[:32] + owner + permissions + b"\1").digest()[:5]
    keys = f"/O <{owner.hex()}> /U <{_rc4(key, _PADDING).hex()}>"
    return key, f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 {keys} >> /ID [<01> <01>]"


def _rc4(key, data):
    state, j = list(range(256)), 0
    for i in range(256):
        j = (j + state[i] + key[i % len(key)]) % 256
        state[i], state[j] = state[j], state[i]
    encrypted, j = bytearray(), 0
    for count, byte in enumerate(data, 1):
        i = count % 256
        j = (j + state[i]) % 256
        state[i], state[j] = state[j], state[i]
        encrypted.append(byte ^ state[(state[i] + state[j]) % 256])
    return bytes(encrypted)
