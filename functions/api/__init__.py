"""What the author of a function imports: `@function`, and the names of Foundry's types."""

from datetime import date, datetime
from typing import Annotated, Optional

from annotated_types import Interval

from functions.api.absent import absent
from functions.api.publishing import OntologyLinkType, UserFacingError, function
from functions.api.shapes import (
    NestedBucket,
    Principal,
    Range,
    SingleBucket,
    ThreeDimensionalAggregation,
    TwoDimensionalAggregation,
)
from ontology.edits import OntologyEdit
from ontology.media import Attachment, Media

__all__ = [
    "Array", "Attachment", "Binary", "Boolean", "Byte", "Date", "Double", "Float", "GroupId",
    "Integer", "Long", "Map", "Media", "NestedBucket", "OntologyEdit", "OntologyLinkType",
    "Optional", "Principal", "Range", "Set", "Short", "SingleBucket", "String",
    "ThreeDimensionalAggregation", "Timestamp", "TwoDimensionalAggregation", "UserFacingError",
    "UserId", "function",
]  # fmt: skip

String = UserId = GroupId = str
Binary = bytes
Boolean = bool
Date = date
Timestamp = datetime
Byte = Annotated[int, Interval(ge=-(2**7), lt=2**7)]
Short = Annotated[int, Interval(ge=-(2**15), lt=2**15)]
Integer = Annotated[int, Interval(ge=-(2**31), lt=2**31)]
Long = Annotated[int, Interval(ge=-(2**63), lt=2**63)]
Float = Double = float
Array = list
Map = dict
Set = set

GeoPoint, GeoShape, Polygon = absent("Geo", "GeoPoint", "GeoShape", "Polygon")
MandatoryMarking, ClassificationMarking = absent(
    "A marking", "MandatoryMarking", "ClassificationMarking"
)
Notification, PlatformNotification, EmailNotification = absent(
    "A notification", "Notification", "PlatformNotification", "EmailNotification"
)
get_foundry_token, get_api_gateway_base_url = absent(
    "Foundry's platform API", "get_foundry_token", "get_api_gateway_base_url"
)
