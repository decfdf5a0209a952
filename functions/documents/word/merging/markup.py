"""Word's markup as a merge sees it: what means nothing, and the order of children in the schema."""

from dataclasses import replace

from functions.documents.compare.markup import Markup, names
from functions.documents.compare.package_markup import PACKAGE
from functions.documents.compare.versions import Version
from functions.documents.drawing.comparing.markup import DRAWING
from functions.documents.drawing.merging.mergers import DRAWING_IDENTITIES
from functions.documents.opc.xml import word_attribute
from functions.documents.word.comparing.meaningless import MEANINGLESS
from functions.documents.word.comparing.objects import OBJECTS
from functions.documents.word.comparing.sections import SECTIONS
from functions.documents.word.comparing.vocabulary import VOCABULARY
from functions.documents.word.merging.id_spaces import elements_in, story_parts
from functions.documents.word.revisions.marks import MARKS

# Word writes these anew whenever it saves, so they would conflict if both sides were saved by it.
_WRITTEN_BY_SAVING = """
    @o:gfxdata @o:spid @w16du:dateUtc w:shapeDefaults w:hdrShapeDefaults o:OLEObject@ObjectID
    w:tblGridChange@id
"""
_DATES = "date"
_DATED = (*MARKS, "comment")
_COMPARED = PACKAGE | DRAWING | MEANINGLESS | VOCABULARY | OBJECTS | SECTIONS

WORD = replace(
    _COMPARED | DRAWING_IDENTITIES | Markup(ignored=names(_WRITTEN_BY_SAVING)),
    # Ids need no aliases, since the three versions are given the same ones.
    aliased={f"w:{each}@date": _DATES for each in _DATED},
    ignored_if={x: test for x, test in _COMPARED.ignored_if.items() if x != "w15:commentEx"},
)

_SIDES = "top left start bottom right end between bar insideH insideV tl2br tr2bl"
_TABLE = """tblStyle tblpPr tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize tblW jc
    tblCellSpacing tblInd tblBorders shd tblLayout tblCellMar tblLook tblCaption tblDescription
    tblPrChange tblPrExChange"""
_ORDERS = {
    "w:document": "background body",
    "w:body": "p|tbl|sdt|customXml|altChunk|bookmarkStart|bookmarkEnd sectPr",
    "w:p": "pPr",
    "w:tbl": "tblPr tblGrid",
    "w:tr": "tblPrEx trPr",
    "w:tc": "tcPr",
    "w:sdt": "sdtPr sdtEndPr sdtContent",
    "w:pPr": """pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr
        suppressLineNumbers pBdr shd tabs suppressAutoHyphens kinsoku wordWrap overflowPunct
        topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd snapToGrid spacing ind
        contextualSpacing mirrorIndents suppressOverlap jc textDirection textAlignment
        textboxTightWrap outlineLvl divId cnfStyle rPr sectPr pPrChange""",
    "w:rPr": """ins del moveFrom moveTo rStyle rFonts b bCs i iCs caps smallCaps strike|dstrike
        outline shadow emboss imprint noProof snapToGrid vanish webHidden color spacing w kern
        position sz szCs highlight u effect bdr shd fitText vertAlign rtl cs em lang
        eastAsianLayout specVanish oMath glow reflection textOutline textFill scene3d props3d
        ligatures numForm numSpacing stylisticSets cntxtAlts rPrChange""",
    "w:numPr": "ilvl numId numberingChange ins",
    "w:tblPr w:tblPrEx": _TABLE,
    "w:trPr": """cnfStyle divId gridBefore gridAfter wBefore wAfter cantSplit trHeight tblHeader
        tblCellSpacing jc hidden ins del trPrChange""",
    "w:tcPr": """cnfStyle tcW gridSpan hMerge vMerge tcBorders shd noWrap tcMar textDirection
        tcFitText vAlign hideMark headers cellIns|cellDel|cellMerge tcPrChange""",
    "w:pBdr w:tblBorders w:tcBorders w:pgBorders w:tblCellMar w:tcMar": _SIDES,
    "w:sectPr": """headerReference footerReference footnotePr endnotePr type pgSz pgMar paperSrc
        pgBorders lnNumType pgNumType cols formProt vAlign noEndnote titlePg textDirection bidi
        rtlGutter docGrid printerSettings sectPrChange""",
    "w:sdtPr": "rPr alias tag id lock placeholder temporary showingPlcHdr dataBinding",
    "w:style": """name aliases basedOn next link autoRedefine hidden uiPriority semiHidden
        unhideWhenUsed qFormat locked personal personalCompose personalReply rsid pPr rPr tblPr
        trPr tcPr tblStylePr""",
    "w:styles": "docDefaults latentStyles style",
    "w:numbering": "numPicBullet abstractNum num numIdMacAtCleanup",
    "w:lvl": """start numFmt lvlRestart pStyle isLgl suff lvlText lvlPicBulletId legacy lvlJc pPr
        rPr""",
    "w:settings": """writeProtection view zoom removePersonalInformation removeDateAndTime
        doNotDisplayPageBoundaries displayBackgroundShape printPostScriptOverText
        printFractionalCharacterWidth printFormsData embedTrueTypeFonts embedSystemFonts
        saveSubsetFonts saveFormsData mirrorMargins alignBordersAndEdges bordersDoNotSurroundHeader
        bordersDoNotSurroundFooter gutterAtTop hideSpellingErrors hideGrammaticalErrors
        activeWritingStyle proofState formsDesign attachedTemplate linkStyles stylePaneFormatFilter
        stylePaneSortMethod documentType mailMerge revisionView trackRevisions doNotTrackMoves
        doNotTrackFormatting documentProtection autoFormatOverride styleLockTheme styleLockQFSet
        defaultTabStop autoHyphenation consecutiveHyphenLimit hyphenationZone doNotHyphenateCaps
        showEnvelope summaryLength clickAndTypeStyle defaultTableStyle evenAndOddHeaders
        bookFoldRevPrinting bookFoldPrinting bookFoldPrintingSheets drawingGridHorizontalSpacing
        drawingGridVerticalSpacing displayHorizontalDrawingGridEvery
        displayVerticalDrawingGridEvery doNotUseMarginsForDrawingGridOrigin
        drawingGridHorizontalOrigin drawingGridVerticalOrigin doNotShadeFormData
        noPunctuationKerning characterSpacingControl printTwoOnOne strictFirstAndLastChars
        noLineBreaksAfter noLineBreaksBefore savePreviewPicture doNotValidateAgainstSchema
        saveInvalidXml ignoreMixedContent alwaysShowPlaceholderText doNotDemarcateInvalidXml
        saveXmlDataOnly useXSLTWhenSaving saveThroughXslt showXMLTags alwaysMergeEmptyNamespace
        updateFields hdrShapeDefaults footnotePr endnotePr compat docVars rsids mathPr
        attachedSchema themeFontLang clrSchemeMapping doNotIncludeSubdocsInStats
        doNotAutoCompressPictures forceUpgrade captions readModeInkLockDown smartTagType
        schemaLibrary shapeDefaults doNotEmbedSmartTags decimalSymbol listSeparator""",
}
ORDERS = {name: order.split() for elements, order in _ORDERS.items() for name in elements.split()}


def to_the_minute(date: str) -> str:
    """Return a date without its seconds, which Word drops when it saves."""
    return date[: len("2024-01-31T09:30")]


def ignore_seconds(version: Version) -> None:
    """Have the dates of a version's tracked changes and comments compared to the minute."""
    package = version.package
    parts = [*story_parts(package), *package.related(package.main, "styles", "numbering")]
    dates = (word_attribute(each, "date") for each in elements_in(package, parts, _DATED))
    version.aliases[_DATES] = {each: to_the_minute(each) for each in dates if each}
