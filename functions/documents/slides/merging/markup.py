"""What the merge must know of PresentationML besides what the diff does."""

from functions.documents.compare.markup import Markup, by_attribute, names
from functions.documents.compare.package_markup import PACKAGE
from functions.documents.drawing.comparing.markup import DRAWING
from functions.documents.drawing.merging.mergers import DRAWING_IDENTITIES, identities
from functions.documents.drawing.merging.orders import orders_of
from functions.documents.slides.comparing.markup import SLIDES

_IDENTITIES = identities(
    SLIDES,
    {
        "p:ext": by_attribute("uri"),
        "p:sldMasterId p:sldLayoutId": by_attribute("r:id"),
        "p:custShow p:cmAuthor p188:author p188:cm p188:reply": by_attribute("id"),
        "p14:section": by_attribute("id"),
        "p:cm": by_attribute("authorId", "idx"),
        "p:tag": by_attribute("name"),
    },
)
# These are worked out from the rest of the result.
_DERIVED = Markup(
    ignored=names("p:sldIdLst p14:sldIdLst p:notesMasterIdLst p:cmAuthor@lastIdx p:cmAuthor@clrIdx")
)

DECK_MARKUP = PACKAGE | DRAWING | SLIDES | DRAWING_IDENTITIES | _IDENTITIES | _DERIVED

DECK_ORDERS = orders_of(
    {
        "p:presentation": """
            sldMasterIdLst notesMasterIdLst handoutMasterIdLst sldIdLst sldSz notesSz smartTags
            embeddedFontLst custShowLst photoAlbum custDataLst kinsoku defaultTextStyle
            modifyVerifier extLst
        """,
        "p:sld p:notes": "cSld clrMapOvr transition|AlternateContent timing extLst",
        "p:sldLayout": "cSld clrMapOvr transition|AlternateContent timing hf extLst",
        "p:sldMaster": """
            cSld clrMap sldLayoutIdLst transition|AlternateContent timing hf txStyles extLst
        """,
        "p:cSld": "bg spTree custDataLst controls extLst",
        "p:sp": "nvSpPr spPr style txBody extLst",
        "p:pic": "nvPicPr blipFill spPr style extLst",
        "p:cxnSp": "nvCxnSpPr spPr style extLst",
        "p:nvPr": "ph audioCd|wavAudioFile|audioFile|videoFile|quickTimeFile custDataLst extLst",
    }
)
