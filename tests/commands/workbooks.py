"""Writes workbooks part by part, so that a test can say exactly what is in one."""
import io
import zipfile
from xml.sax.saxutils import escape

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


class Raw(str):
    """A cell's XML after "<c r=…", such as ' t="e"><v>#N/A</v>'."""


def styled(style, number):
    return Raw(f' s="{style}"><v>{number}</v>')


def cell(value):
    if isinstance(value, Raw):
        return value
    if isinstance(value, str):
        return f' t="inlineStr"><is><t>{escape(value)}</t></is>'
    return f' t="b"><v>{value:d}</v>' if isinstance(value, bool) else f"><v>{value}</v>"


def sheet(*rows, merges=()):
    """Rows of values, where None leaves a cell out."""
    lines = (f'<row r="{line}">' + "".join(f'<c r="{chr(65 + column)}{line}"{cell(value)}</c>'
                                           for column, value in enumerate(row) if value is not None)
             + "</row>" for line, row in enumerate(rows, 1))
    merged = "".join(f'<mergeCell ref="{cells}"/>' for cells in merges)
    return (f'<worksheet xmlns="{MAIN}"><sheetData>{"".join(lines)}</sheetData>'
            f"<mergeCells>{merged}</mergeCells></worksheet>")


def links(*pairs):
    return "<Relationships>" + "".join(f'<Relationship Id="r{index}" Type="{LINKS}/{kind}" Target="{part}"/>'
                                       for index, (kind, part) in enumerate(pairs)) + "</Relationships>"


def workbook(sheets, strings=(), formats=(), properties="", change=str):
    """`sheets` is a sheet's XML, or a dict of them by name. Style 1 is the first of `formats`, each a code or
    one of Excel's ids. `change` rewrites every part."""
    sheets = sheets if isinstance(sheets, dict) else {"Data": sheets}
    listed = "".join(f'<sheet name="{name}" r:id="r{index}"/>' for index, name in enumerate(sheets))
    codes = "".join(f'<numFmt numFmtId="{200 + index}" formatCode="{escape(code, {chr(34): "&quot;"})}"/>'
                    for index, code in enumerate(formats) if isinstance(code, str))
    styles = "".join(f'<xf numFmtId="{200 + index if isinstance(code, str) else code}"/>'
                     for index, code in enumerate(formats))
    parts = {f"xl/{index}.xml": text for index, text in enumerate(sheets.values())}
    parts |= {
        "xl/_rels/book.xml.rels": links(*(("worksheet", f"/{name}") for name in parts),
                                        ("styles", "looks.xml"), ("sharedStrings", "texts.xml")),
        "_rels/.rels": links(("officeDocument", "xl/book.xml")),
        "xl/book.xml": f'<workbook xmlns:r="{LINKS}">{properties}<sheets>{listed}</sheets></workbook>',
        "xl/looks.xml": f"<styleSheet><numFmts>{codes}</numFmts>"
                        f"<cellXfs><xf/>{styles}</cellXfs></styleSheet>",
        "xl/texts.xml": "<sst>" + "".join(f"<si>{text}</si>" for text in strings) + "</sst>",
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in parts.items():
            archive.writestr(name, change(text))
    return data.getvalue()
